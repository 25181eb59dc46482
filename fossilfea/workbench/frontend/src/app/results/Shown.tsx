import type { RefObject } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Busy, Messages } from "../parts";
import { View } from "../View";
import { type Hit, type Part, type Pose, type Range, type Stage, viewer } from "../viewer";
import type { Loaded, Pane } from "./choices";

interface PaneProps {
  loaded: Loaded;
  pane: Pane;
  range?: Range;
  pose: Pose;
  title?: string;
  stageRef?: RefObject<Stage | undefined>;
}

/** One run's picture, with its probe. */
export function Shown({ loaded, pane, range, pose, title, stageRef }: PaneProps) {
  const [hit, setHit] = useState<Hit>();
  const { rest, shape, field, values, face, cut } = pane;
  const { state, result } = loaded;
  useEffect(() => setHit(undefined), [cut]);
  const parts: Part[] = shape ? [{ shape, values }] : [];
  if (face) parts.push({ shape: face, values: face.values, role: "face" });
  const extremes = useMemo(
    () => viewer.extremes(...[values, face?.values].flatMap((each) => (each ? [each] : []))),
    [values, face],
  );
  const ring = useMemo(
    () => (rest && shape && state ? viewer.failureMark(rest, shape, state) : []),
    [rest, shape, state],
  );
  const probed = parts.find((part) => part.shape.triangles === hit?.shape.triangles);
  const atRest = probed?.role === "face" && face ? { ...face, positions: face.rest } : rest;
  const read =
    hit &&
    probed?.values &&
    atRest &&
    field &&
    viewer.probe(hit, atRest, probed.shape, probed.values, field.unit, pose.length);
  const scale = field && range && { ...field, range, extremes };
  return (
    <View
      picture={{
        parts,
        cut,
        scale,
        up: result?.up,
        follows: !stageRef,
        marks: [...ring, ...(read ? [read.mark] : [])],
      }}
      pose={pose}
      onClick={setHit}
      stageRef={stageRef}
    >
      {title && <p class="chip">{title}</p>}
      {(loaded.busy || pane.busy) && <Busy>Reading the result</Busy>}
      <Messages kind="fault" texts={[loaded.error, pane.error]} />
      {!loaded.busy && !result && !loaded.error && (
        <p class="chip">
          This output has nothing to draw in 3D. Its report has its charts and tables.
        </p>
      )}
      {result && !field && !pane.busy && !pane.error && (
        <p class="chip">This case does not have that field.</p>
      )}
      {result && (
        <output class="chip">{read ? read.reading : "Click the specimen to read a value"}</output>
      )}
    </View>
  );
}
