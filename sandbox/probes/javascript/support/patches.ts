/** Properties replaced for a while, and put back. */
export class Patches {
  private readonly undoings: (() => void)[] = [];

  set(owner: object, name: string, value: unknown): void {
    const previous = Object.getOwnPropertyDescriptor(owner, name);
    Object.defineProperty(owner, name, { value, configurable: true, writable: true, enumerable: previous?.enumerable });
    this.later(() => (previous ? Object.defineProperty(owner, name, previous) : Reflect.deleteProperty(owner, name)));
  }

  later(undo: () => void): void {
    this.undoings.push(undo);
  }

  undo(): void {
    for (const undo of this.undoings.splice(0).reverse()) undo();
  }
}
