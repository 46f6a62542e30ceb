type Props = Record<'value' | 'low' | 'high', number> & {
  /** The value that means no difference. It is marked in the middle of a track that ends at 1. */
  even?: number;
};

/** A share on a track from 0 to 1, with its interval. The same figures are shown beside it as text. */
export function IntervalBar({ value, low, high, even }: Props) {
  const start = even === undefined ? 0 : 2 * even - 1;
  const at = (share: number) => `${(((share - start) / (1 - start)) * 100).toFixed(2)}%`;
  return (
    <svg class="interval" width="100%" height="14" aria-hidden="true">
      <line class="track" x1="0" x2="100%" y1="7" y2="7" />
      <line class="range" x1={at(low)} x2={at(high)} y1="7" y2="7" />
      {even !== undefined && <line class="even" x1="50%" x2="50%" y1="-2" y2="16" />}
      <circle cx={at(value)} cy="7" r="5" />
    </svg>
  );
}
