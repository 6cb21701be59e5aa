export interface App {
  _leak(size: number): number;
}

export class Scene {
  constructor(private readonly app: App) {
    app._leak(201); // 201 Scene
  }

  get area(): number {
    return this.app._leak(202) + 1; // 202 get area
  }

  readonly onResize = (): void => {
    this.app._leak(203); // 203 onResize
  };

  #layOut(): void {
    this.app._leak(204); // 204 #layOut
  }

  static load(app: App): void {
    app._leak(205); // 205 load
  }

  draw(): void {
    this.app._leak(this.area && 206); // 206 draw
    this.onResize();
    this.#layOut();
    Scene.load(this.app);
  }
}
