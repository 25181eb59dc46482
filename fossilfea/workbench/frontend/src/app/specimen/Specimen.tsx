import { useEffect, useMemo, useState } from "preact/hooks";
import {
  type Body,
  bodies,
  bodyPlace,
  checked,
  isSolid,
  pose,
  type Scan,
  specimen,
} from "../derived";
import { Form } from "../forms/Form";
import { Text } from "../forms/inputs";
import { List } from "../forms/lists";
import { itemSchema, keySchema, studySchema } from "../forms/schema";
import { landmarkMarks } from "../model/entries";
import { Busy, Empty, Facts, Icon, Messages, Row, Section, Select } from "../parts";
import { change, listAt, references, screen, set, tableAt } from "../study";
import { View } from "../View";
import { viewer } from "../viewer";
import { AddBody, Frame, POSE, Pose, Units } from "./placing";
import { Slices } from "./Slices";
import { Threshold } from "./Threshold";

const SHOWN_APART = [
  "name",
  "source",
  "units",
  "threshold",
  "keep",
  "step",
  "frame",
  "element_size",
];
const count = (number: number) => number.toLocaleString("en");
const volume = (mm3: number) => `${viewer.showNumber(mm3)} mm³`;
const by = (sizes: number[]) => sizes.map((size) => viewer.showNumber(size, 4)).join(" × ");

function stepEffect(scan: Scan | undefined, index: number): string | undefined {
  const { added_mm3: added, removed_mm3: removed } = scan?.record.steps?.[index] ?? {};
  if (added === undefined || removed === undefined || specimen.busy.value) return undefined;
  const changes = [added && `added ${volume(added)}`, removed && `removed ${volume(removed)}`];
  return `It ${changes.filter(Boolean).join(" and ") || "changed nothing"}.`;
}

function Measures({ body, size }: { body: Body; size: number[] }) {
  const { scan, failed } = body;
  const { kept_mm3: kept, dropped_mm3: dropped, pieces_dropped: pieces } = scan?.record ?? {};
  return (
    <Facts
      facts={[
        ["Size", !failed && `${by(size)} mm`],
        ["Volume", kept ? volume(kept) : undefined],
        ["Voxels", scan?.voxels.join(" × ")],
        ["Voxel size", scan && `${by(scan.spacing)} mm`],
        [
          "Dropped",
          dropped ? `${volume(dropped)} in ${count(pieces ?? 0)} loose piece(s)` : undefined,
        ],
        ["Triangles", !scan && !body.isMeshed && count(body.triangleCount)],
        ["Labels", body.labels.join(", ")],
      ]}
    />
  );
}

export function Specimen() {
  const [chosen, setChosen] = useState(0);
  const [trial, setTrial] = useState<number>();
  const listed = listAt(["body"]);
  const index = Math.min(chosen, Math.max(listed.length - 1, 0));
  const body: Body | undefined = bodies.value[index];
  const size = useMemo(
    () => (body ? viewer.bounds(body.shape).map(([low, high]) => high - low) : []),
    [body?.shape],
  );
  useEffect(() => setTrial(undefined), [body?.scan]);
  if (!isSolid.value) {
    return (
      <Empty title="This study has no solid to draw">
        <p>Its kind works from tables and beams. Every one of its keys is on the next screen.</p>
        <button
          type="button"
          class="primary"
          onClick={() => {
            screen.value = "Model";
          }}
        >
          Go to the model
        </button>
      </Empty>
    );
  }
  const place = bodyPlace(index);
  const schema = (listed.length ? itemSchema : keySchema)(studySchema(), String(place[0]));
  const scan = body?.scan;
  const name = String(tableAt(place).name ?? "");
  const rename = (text: string) =>
    change(...references(name, text, ["between", "body", "label", "where"]), {
      place: [...place, "name"],
      value: text,
    });
  const needsUnit =
    body?.failed &&
    !scan &&
    !tableAt(place).units &&
    specimen.value.value?.faults.some(({ text }) => text.includes("no unit"));
  const parts = bodies.value
    .filter(({ shape }) => shape.triangles.length)
    .map((each) => ({ shape: each.shape, colour: each === body ? undefined : "#b4bdc6" }));
  const found = needsUnit ? [] : (specimen.value.value?.faults ?? []);
  const part = (...keys: string[]) => (
    <Form schema={schema} place={place} only={keys} usual={keys} />
  );
  return (
    <main>
      <aside class="settings">
        <Section
          title={listed.length ? "Bodies" : "Specimen"}
          action={"body" in (studySchema().properties ?? {}) && <AddBody added={setChosen} />}
        >
          {listed.length > 0 && (
            <div class="control">
              <Select
                label="Body"
                value={String(index)}
                choices={listed.map(({ name }, i) => [String(i), String(name)])}
                choose={(i) => setChosen(Number(i))}
              />
              <Icon
                label="Remove this body"
                sign="×"
                disabled={listed.length < 2}
                act={() => set(place, undefined)}
              />
            </div>
          )}
          {listed.length > 0 && (
            <Row label="Name">{(id) => <Text id={id} value={name} save={rename} />}</Row>
          )}
          {body && <Measures body={body} size={size} />}
          <Form
            schema={schema}
            place={place}
            only={["source", "units"]}
            usual={scan || !body ? ["source"] : ["source", "units"]}
          />
          <Messages kind="warning" texts={body?.warnings ?? []} />
        </Section>
        {(scan || "threshold" in tableAt(place) || "keep" in tableAt(place)) && (
          <Section title="What is specimen">
            {scan?.takesThreshold && (
              <Threshold scan={scan} place={place} trial={trial} setTrial={setTrial} />
            )}
            {part("threshold", "keep")}
          </Section>
        )}
        {listed.length > 0 && <Pose schema={schema} place={place} />}
        {schema.properties && (!body?.isMeshed || "step" in tableAt(place)) && (
          <Section title="Clean-up">
            <List
              schema={itemSchema(schema, "step")}
              place={[...place, "step"]}
              note={(step) => stepEffect(scan, step)}
            />
          </Section>
        )}
        <Frame schema={schema} place={place} />
        <Section title="Mesh, and other keys">
          <Form
            schema={schema}
            place={place}
            only={["element_size"]}
            usual={body?.isMeshed ? [] : ["element_size"]}
          />
          {!needsUnit && <Form schema={schema} place={place} omit={[...SHOWN_APART, ...POSE]} />}
        </Section>
      </aside>
      <View picture={{ parts, marks: landmarkMarks(), up: checked.value.value?.up }} pose={pose}>
        {needsUnit && !specimen.busy.value && <Units place={place} length={Math.max(...size)} />}
        {specimen.busy.value ? (
          <Busy>{body ? "Bringing the specimen up to date" : "Reading the specimen"}</Busy>
        ) : (
          <Messages
            kind="fault"
            texts={[specimen.error.value, ...found.map(({ message }) => message)]}
          />
        )}
      </View>
      {scan && <Slices key={index} scan={scan} body={index} trial={trial} />}
    </main>
  );
}
