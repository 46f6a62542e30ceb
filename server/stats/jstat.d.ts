declare module 'jstat' {
  const jStat: {
    /** The regularised incomplete beta function I_x(a, b). */
    ibeta(x: number, a: number, b: number): number;
    chisquare: { cdf(x: number, degrees: number): number };
  };
  export default jStat;
}
