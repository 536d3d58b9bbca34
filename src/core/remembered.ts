/** A function of text that computes each answer once. It keeps them all, so it is for work that ends. */
export function memoizeByText<T>(
  ask: (key: string) => T,
  isWorthKeeping: (answer: T) => boolean = () => true,
): (key: string) => T {
  const answers = new Map<string, T>();
  return (key) => {
    if (answers.has(key)) return answers.get(key) as T;
    const answer = ask(key);
    if (isWorthKeeping(answer)) answers.set(key, answer);
    return answer;
  };
}
