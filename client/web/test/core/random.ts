/** Seeded whole numbers below a bound. */
export function seeded(state: number): (bound: number) => number {
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}
