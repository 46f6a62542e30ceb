import { UnavailableError } from '../../../core/errors.js';

/** First come, first served. The wait is bounded, so that a deadlock shows as an error and not a hang. */
export class Turns {
  private taken = false;
  private readonly waiting = new Set<() => void>();

  constructor(private readonly patienceMs = 120_000) {}

  async take(): Promise<void> {
    if (!this.taken) {
      this.taken = true;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const timer = setTimeout(() => {
        this.waiting.delete(wake);
        reject(new UnavailableError('The embedded database is busy. Try again in a moment.'));
      }, this.patienceMs);
      const wake = () => {
        clearTimeout(timer);
        resolve();
      };
      this.waiting.add(wake);
    });
  }

  give(): void {
    const [next] = this.waiting;
    if (!next) {
      this.taken = false;
      return;
    }
    this.waiting.delete(next);
    next();
  }
}
