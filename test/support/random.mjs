/** Seeded whole numbers (mulberry32), from `low` to `high` with both included. */
export function randomInts(seed) {
  return (low, high) => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return low + Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * (high - low + 1));
  };
}
