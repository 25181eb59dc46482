// The viewer as a figure in a report or a notebook.
import { unpack } from "./packing";
import {
  deformed,
  extremes,
  failureMark,
  peakInstant,
  probe,
  type Result,
  suitedMagnification,
  valuesAt,
} from "./result";
import type { Hit } from "./skin";
import { Stage } from "./stage";
import { element, showNumber, showTime } from "./text";

const HELP =
  "Drag to turn it, and hold Shift to slide it. Click to read a value; the wheel then zooms.";
const RAW = " These are the mesh's raw values, which can be far too high at single points.";
const DECIMATED =
  " This surface is drawn with fewer points than were solved, and keeps its extremes.";

export function mount(figure: HTMLElement, packed: ArrayBuffer): void {
  const result = unpack<Result>(packed);
  const host = element("div");
  let stage: Stage;
  try {
    stage = new Stage(host, undefined, true);
  } catch {
    return; // With no WebGL, the stills are enough.
  }
  const [cases, fields] = [element("select"), element("select")];
  const bend = Object.assign(element("input"), { type: "checkbox" });
  const time = Object.assign(element("input"), { type: "range", min: "0" });
  const [bendText, timeText, reading] = [element("span"), element("span"), element("output")];
  const reset = Object.assign(element("button", "", "Reset view"), {
    onclick: () => stage.reset(),
  });
  const bending = element("label", "", bend, bendText);
  const timing = element("label", "", "Time", time, timeText);
  const choosing = element("label", "", "Case", cases);
  const bar = [choosing, element("label", "", "Field", fields), bending, timing, reset, reading];
  const caption = element(
    "figcaption",
    "",
    HELP +
      (result.states.some(({ failure }) => failure) ? RAW : "") +
      (result.decimated ? DECIMATED : ""),
  );
  figure.append(element("div", "ff-controls", ...bar), host, caption);
  figure.hidden = false;
  choosing.hidden = result.states.length < 2;
  let probed: Hit | undefined;

  function draw(): void {
    const state = result.states[cases.selectedIndex];
    const field = state.fields[fields.selectedIndex];
    const values = valuesAt(result, field, time.valueAsNumber);
    const factor = suitedMagnification(result, state);
    const shape = deformed(result, state.displacement, bend.checked ? factor : 0);
    const read = probed && probe(probed, result, shape, values, field.unit, stage.pose.length);
    const { times } = state;
    bendText.textContent = state.isShape ? "Deformed" : `Deformed × ${showNumber(factor)}`;
    if (times)
      timeText.textContent = showTime(
        times[time.valueAsNumber],
        times[times.length - 1] - times[0],
      );
    reading.textContent = read?.reading ?? "";
    stage.show({
      parts: [{ shape, values }],
      up: result.up,
      scale: { ...field, extremes: extremes(values) },
      marks: [...failureMark(result, shape, state), ...(read ? [read.mark] : [])],
    });
  }

  function chooseCase(): void {
    const state = result.states[cases.selectedIndex];
    const before = fields.value;
    fields.replaceChildren(
      ...state.fields.map(({ title, name }) => new Option(title, name, false, name === before)),
    );
    bending.hidden = !state.displacement;
    bend.checked = state.isShape;
    timing.hidden = !state.times;
    time.max = String((state.times?.length ?? 1) - 1);
    time.valueAsNumber = peakInstant(result, state.fields[0]);
    draw();
  }

  cases.append(...result.states.map(({ name }) => new Option(name)));
  cases.selectedIndex = result.first;
  cases.onchange = chooseCase;
  fields.onchange = bend.onchange = time.oninput = draw;
  stage.onPick = (hit) => {
    probed = hit;
    draw();
  };
  chooseCase();
}
