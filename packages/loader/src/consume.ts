import { isObservable, Observable } from 'rxjs';

/** Reads the next item only when the handler has settled, and emits what the handler gives. */
export function consume<Item, Result>(
  source: AsyncIterable<Item> & { close(): Promise<void> },
  handler: (item: Item) => Result | PromiseLike<Result> | Observable<Result>,
): Observable<Result> {
  return new Observable((subscriber) => {
    const handle = async (item: Item): Promise<void> => {
      const result = handler(item);
      if (!isObservable(result)) return subscriber.next(await result);
      await new Promise<void>((resolve, reject) => {
        const inner = result.subscribe({ next: (value) => subscriber.next(value), error: reject });
        inner.add(resolve);
        subscriber.add(inner);
      });
    };
    const pump = async (): Promise<void> => {
      for await (const item of source) {
        if (!subscriber.closed) await handle(item);
        if (subscriber.closed) break;
      }
    };
    pump().then(
      () => subscriber.complete(),
      (error: unknown) => subscriber.error(error),
    );
    return () => void source.close();
  });
}
