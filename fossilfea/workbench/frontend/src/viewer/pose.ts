import { Matrix4, Quaternion, Vector3 } from "three";
import type { Triple } from "./packing";

/** Where the camera stands. Projection is parallel. Stages that share a pose move together. */
export class Pose {
  readonly turn = new Quaternion();
  readonly centre = new Vector3();
  /** The millimetres that the shorter side of a stage spans. */
  span = 1;
  /** The longest side of the specimen. */
  length = 0;
  readonly listeners = new Set<() => void>();
  readonly middle = new Vector3();
  private readonly size = new Vector3();
  private up?: Vector3;

  /** Keeps the view, unless this is plainly another specimen, another frame or another way up. */
  fit(low: Vector3, high: Vector3, aspect: number, upward?: Triple | null): void {
    const size = high.clone().sub(low);
    const middle = low.clone().add(high).divideScalar(2);
    const up = upward ? new Vector3(...upward) : undefined;
    const moved = size.distanceTo(this.size) + middle.distanceTo(this.middle);
    if (moved < 0.25 * this.length && (!up || this.up?.equals(up))) return;
    this.up = up;
    this.size.copy(size);
    this.middle.copy(middle);
    this.length = Math.max(...size.toArray());
    this.reset(aspect);
  }

  reset(aspect: number): void {
    const [long, wide, thin] = this.axesBySize();
    const oblique = long.multiplyScalar(0.45).addScaledVector(wide, 0.7).addScaledVector(thin, 0.6);
    if (this.up && oblique.dot(this.up) < 0) oblique.reflect(this.up);
    this.lookFrom(oblique.toArray());
    const reach = (way: Vector3) =>
      way.toArray().reduce((sum, x, i) => sum + Math.abs(x) * this.size.getComponent(i), 0);
    const across = reach(this.axis(0)) / Math.max(aspect, 1);
    this.span = 1.2 * Math.max(across, reach(this.axis(1)) * Math.min(aspect, 1));
    this.centre.copy(this.middle);
    this.changed();
  }

  /** As in the stills, the study's `up` is up, or else the long axis lies across the stage. */
  lookFrom(direction: Triple): void {
    const towards = new Vector3(...direction).normalize();
    const [, wide, thin] = this.axesBySize();
    const lying = Math.abs(wide.dot(towards)) < Math.abs(thin.dot(towards)) ? wide : thin;
    const up = this.up && Math.abs(this.up.dot(towards)) <= 0.95 ? this.up : lying;
    this.turn.setFromRotationMatrix(new Matrix4().lookAt(towards, new Vector3(), up));
    this.changed();
  }

  closeIn(at: Triple): void {
    this.centre.set(...at);
    this.span = 0.35 * this.length;
    this.changed();
  }

  /** To the right, up, or towards the viewer. */
  axis(index: number): Vector3 {
    return new Vector3().setComponent(index, 1).applyQuaternion(this.turn);
  }

  rotate(right: number, down: number): void {
    const about = new Vector3(-down, -right, 0);
    const angle = about.length();
    if (angle) this.turn.multiply(new Quaternion().setFromAxisAngle(about.normalize(), angle));
    this.turn.normalize();
    this.changed();
  }

  pan(right: number, down: number): void {
    this.centre.addScaledVector(this.axis(0), -right).addScaledVector(this.axis(1), down);
    this.changed();
  }

  zoom(factor: number): void {
    this.span = Math.min(Math.max(this.span * factor, this.length / 500), this.length * 10);
    this.changed();
  }

  private axesBySize(): Vector3[] {
    const order = [0, 1, 2].sort((a, b) => this.size.getComponent(b) - this.size.getComponent(a));
    return order.map((index) => new Vector3().setComponent(index, 1));
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }
}
