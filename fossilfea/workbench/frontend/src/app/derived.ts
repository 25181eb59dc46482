// What the server works out from the study: its faults, its specimen, and its parts on the mesh.
import { computed, effect, signal } from "@preact/signals";
import { ask, Loader } from "./api";
import { listAt, type Place, screen, study, studyName, tables } from "./study";
import { type Range, type Shape, type Triple, viewer } from "./viewer";

export interface Fault {
  place: Place;
  text: string;
  message: string;
}

export interface Scan {
  voxels: Triple;
  spacing: Triple;
  counts: number[];
  values: Range;
  isWhole: boolean;
  takesThreshold: boolean;
  box: Range[];
  middle: Triple;
  record: {
    threshold?: number | null;
    kept_mm3?: number;
    dropped_mm3?: number;
    pieces_dropped?: number;
    steps?: { added_mm3?: number; removed_mm3?: number }[];
  };
}

export interface Body {
  name: string | null;
  shape: Shape;
  scan?: Scan;
  isMeshed: boolean;
  triangleCount: number;
  failed: boolean;
  labels: string[];
  landmarks: { name: string; at: Triple }[];
  warnings: string[];
}

export interface Item {
  place: Place;
  facts: string[];
  text?: string;
  coat?: Shape | null;
  alone?: Shape;
  points?: Triple[];
  lines?: [Triple, Triple][];
  grain?: [Triple, Triple][];
  arrows?: [Triple, Triple][];
}

interface Found {
  key: string | null;
  faults: Fault[];
}

export const checked = new Loader<{ faults: Fault[]; runs: string[]; up?: Triple | null }>();
export const specimen = new Loader<Found & { bodies: Body[] }>();
export const layout = new Loader<Found & { shape?: Shape; elements: number; items: Item[] }>(true);
/** Which of the study's specimens and variants is drawn. */
export const shownRun = signal(0);
export const pose = new viewer.Pose();

export const isSolid = computed(() => {
  const edits = JSON.stringify([tables.value.specimen, tables.value.variant]);
  return "geometry" in tables.value || "body" in tables.value || edits.includes('"geometry');
});
export const bodies = computed(() => specimen.value.value?.bodies ?? []);
export const landmarks = computed(() => bodies.value.flatMap((body) => body.landmarks));
export const labels = computed(() => [
  ...new Set(bodies.value.flatMap((body) => [...(body.name ? [body.name] : []), ...body.labels])),
]);

/** Slow findings are left out while they are stale, or a mended fault would linger. */
export const faults = computed(() => {
  const slow = [specimen, ...(screen.value === "Model" ? [layout] : [])].filter(
    ({ busy }) => !busy.value,
  );
  const all = [checked, ...slow].flatMap((loader) => loader.value.value?.faults ?? []);
  return all.filter((fault, i) => all.findIndex(({ message }) => message === fault.message) === i);
});

/** Where the study describes a body. */
export function bodyPlace(index: number): Place {
  return listAt(["body"]).length ? ["body", index] : ["geometry"];
}

effect(() => {
  studyName.value;
  shownRun.value = 0;
  for (const loader of [checked, specimen, layout]) loader.clear();
});

effect(() => {
  const now = study.value;
  if (!now?.document) return;
  const given = { study: now.name, run: shownRun.value };
  const key = JSON.stringify([given, now.version]);
  checked.load(key, () => ask("check", given));
  if (!isSolid.value || (screen.value !== "Specimen" && screen.value !== "Model")) return;
  specimen.load(key, async () => {
    const before = specimen.value.peek();
    const found = await ask<NonNullable<typeof before>>("specimen", {
      ...given,
      have: before?.key,
    });
    return {
      ...found,
      bodies: found.bodies.map((body, i) =>
        body.shape ? body : { ...before?.bodies[i], ...body },
      ),
    };
  });
  if (screen.value !== "Model") return;
  layout.load(key, async () => {
    const found = await ask<NonNullable<typeof layout.value.value>>("layout", given);
    const before = layout.value.peek();
    return found.key === before?.key ? { ...found, shape: before.shape } : found;
  });
});
