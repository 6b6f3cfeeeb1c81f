/** Properties replaced for a while, and put back. */
export class Patches {
  private readonly undoings: (() => void)[] = [];

  set(owner: object, name: string, value: unknown): void {
    this.define(owner, name, { value, writable: true });
  }

  get(owner: object, name: string, get: () => unknown): void {
    this.define(owner, name, { get });
  }

  later(undo: () => void): void {
    this.undoings.push(undo);
  }

  undo(): void {
    for (const undo of this.undoings.splice(0).reverse()) undo();
  }

  private define(owner: object, name: string, descriptor: PropertyDescriptor): void {
    const previous = Object.getOwnPropertyDescriptor(owner, name);
    Object.defineProperty(owner, name, { ...descriptor, configurable: true, enumerable: previous?.enumerable });
    this.later(() => (previous ? Object.defineProperty(owner, name, previous) : Reflect.deleteProperty(owner, name)));
  }
}
