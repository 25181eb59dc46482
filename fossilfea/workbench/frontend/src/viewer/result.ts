// A result, as report/viewer/content.py packs it.
import type { Scale } from "./colours";
import type { Mark } from "./marks";
import type { Range, Triple } from "./packing";
import { type Hit, interpolate, type Shape } from "./skin";
import { roundBelow, showNumber, showPoint } from "./text";

export interface Field extends Omit<Scale, "extremes"> {
  name: string;
  /** Over time, one instant follows another. */
  values: Float32Array;
}

export interface State {
  name: string;
  fields: Field[];
  displacement: Float32Array | null;
  isShape: boolean;
  failure: Triple | null;
  file: string | null;
  times: number[] | null;
}

export interface Result extends Shape {
  decimated: boolean;
  first: number;
  up?: Triple | null;
  states: State[];
}

export function extremes(...arrays: Float32Array[]): Range {
  let [least, greatest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const values of arrays) {
    for (const value of values) {
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
  }
  return [least, greatest];
}

export function bounds({ positions }: Shape): Range[] {
  return [0, 1, 2].map((axis) => extremes(positions.filter((_, i) => i % 3 === axis)));
}

export function valuesAt(result: Result, field: Field, instant: number): Float32Array {
  const count = result.positions.length / 3;
  const start = Math.min(instant * count, field.values.length - count);
  return field.values.subarray(start, start + count);
}

/** The instant of the greatest value. */
export function peakInstant(result: Result, { values }: Field): number {
  return Math.floor(values.indexOf(extremes(values)[1]) / (result.positions.length / 3));
}

/** A round magnification that moves the specimen by up to a tenth of its length. */
export function suitedMagnification(result: Result, { displacement }: State): number {
  const length = Math.max(...bounds(result).map(([low, high]) => high - low));
  const most = displacement ? Math.max(...extremes(displacement).map(Math.abs)) : 0;
  return most ? roundBelow((0.1 * length) / most) : 1;
}

export function deformed(shape: Shape, moved: Float32Array | null, factor: number): Shape {
  if (!moved || !factor) return shape;
  return {
    triangles: shape.triangles,
    positions: shape.positions.map((x, i) => x + factor * moved[i]),
  };
}

/** The ring at the place of failure. It moves with the nearest point of the surface. */
export function failureMark(rest: Shape, shown: Shape, { failure }: State): Mark[] {
  if (!failure) return [];
  let [nearest, least] = [0, Number.POSITIVE_INFINITY];
  const { positions } = rest;
  for (let i = 0; shown !== rest && i < positions.length; i += 3) {
    const gap = failure.reduce((sum, x, axis) => sum + (x - positions[i + axis]) ** 2, 0);
    if (gap < least) [nearest, least] = [i, gap];
  }
  const at = failure.map((x, i) => x + shown.positions[nearest + i] - positions[nearest + i]);
  return [{ style: "ring", at: at as Triple, colour: "#d6339a", text: "fails first" }];
}

/** What a probe reads. Its coordinates are those at rest, however the shape is drawn. */
export function probe(
  hit: Hit,
  rest: Shape,
  shown: Shape,
  values: Float32Array,
  unit: string,
  length: number,
) {
  const place = ({ positions }: Shape) =>
    [0, 1, 2].map((i) => interpolate(hit, positions, 3, i)) as Triple;
  const text = `${showNumber(interpolate(hit, values))} ${unit}`;
  const mark: Mark = { style: "dot", at: place(shown), colour: "#1d2329", text };
  return { mark, reading: `${text} at ${showPoint(place(rest), length)}` };
}
