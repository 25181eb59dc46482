import { useSignalEffect } from "@preact/signals";
import { bodies, checked, faults, isSolid, landmarks, layout, pose, specimen } from "../derived";
import { Form } from "../forms/Form";
import { studySchema } from "../forms/schema";
import { Busy, Empty, Menu, Messages, Section, Select } from "../parts";
import { listAt, samePlace, screen, startsWith, tableAt } from "../study";
import { View } from "../View";
import { viewer } from "../viewer";
import { additions, selected } from "./adding";
import { current, type Entry, entries, GROUPS, modelPicture, shownCase } from "./entries";
import { Inspector } from "./Inspector";
import { brush, erasing, isReadingPaint, painting, paintwork, radius } from "./painting";

const NEEDED: Record<string, string> = {
  material: "What is it made of?",
  support: "What holds it?",
  load: "What acts on it?",
};

function Line({ entry }: { entry: Entry }) {
  const { place, name, colour, item } = entry;
  const isFaulty = faults.value.some((fault) => startsWith(fault.place, place));
  const choose = () => {
    painting.value = undefined;
    selected.value = place;
  };
  return (
    <button
      type="button"
      class="entry"
      aria-current={samePlace(place, selected.value)}
      onClick={choose}
    >
      {colour && <i style={{ background: colour }} />}
      <span>{name}</span>
      {isFaulty ? <b>to mend</b> : <small aria-busy={layout.busy.value}>{item?.facts[0]}</small>}
    </button>
  );
}

function Outline() {
  const known = studySchema().properties ?? {};
  const isListed = ({ place }: { place: (string | number)[] }) =>
    entries.value.some((entry) => startsWith(place, entry.place));
  const others = faults.value.filter(
    (fault) => !isListed(fault) && fault.place[0] !== "geometry" && fault.place[0] !== "body",
  );
  return (
    <aside class="outline">
      {Object.entries(GROUPS).map(([table, title]) => {
        const own = entries.value.filter((entry) => entry.table === table);
        return (
          (table === "landmark" ? "region" : table) in known && (
            <Section
              key={table}
              title={title}
              action={<Menu label={`Add ${table}`} actions={additions(table)} />}
            >
              {own.map((entry) => (
                <Line key={entry.place.join()} entry={entry} />
              ))}
              {table === "landmark" && landmarks.value.length > own.length && (
                <p class="note">{landmarks.value.length - own.length} from a file</p>
              )}
              {!own.length && table in NEEDED && <p class="note">{NEEDED[table]}</p>}
            </Section>
          )
        );
      })}
      <button
        type="button"
        class="entry"
        aria-current={!current.value}
        onClick={() => {
          selected.value = [];
        }}
      >
        <span>Study settings</span>
        {others.length > 0 && <b>to mend</b>}
      </button>
    </aside>
  );
}

function Palette({ name }: { name: string }) {
  const area = paintwork.value?.area;
  return (
    <div class="prompt" role="toolbar" aria-label={`Painting ${name}`}>
      <span class="switch">
        {["Paint", "Erase"].map((text, i) => (
          <button
            type="button"
            key={text}
            aria-pressed={erasing.value === (i === 1)}
            onClick={() => {
              erasing.value = i === 1;
            }}
          >
            {text}
          </button>
        ))}
      </span>
      <input
        type="range"
        aria-label="Brush radius"
        step="any"
        min={Math.log(pose.length / 200)}
        max={Math.log(pose.length / 5)}
        value={Math.log(radius.value)}
        onInput={(event) => {
          radius.value = Number(Math.exp(event.currentTarget.valueAsNumber).toPrecision(2));
        }}
      />
      <span class="figure">{radius.value} mm</span>
      <output>{area ? `${viewer.showNumber(area)} mm² painted` : "Drag over the specimen"}</output>
      <button
        type="button"
        class="primary"
        onClick={() => {
          painting.value = undefined;
        }}
      >
        Done
      </button>
    </div>
  );
}

function Progress() {
  const found = layout.value.value;
  const cases = listAt(["case"]).map(({ name }): [string, string] => [String(name), String(name)]);
  const own = faults.value.filter(({ place }) => place[0] === "geometry" || place[0] === "body");
  return (
    <>
      <Messages
        kind="fault"
        texts={[layout.error.value, specimen.error.value, ...own.map(({ message }) => message)]}
      />
      {layout.busy.value ? (
        <Busy>
          {found?.shape ? "Placing the parts on the mesh" : "Meshing. You can go on meanwhile."}
        </Busy>
      ) : (
        found?.shape && <p class="chip">{found.elements.toLocaleString("en")} elements</p>
      )}
      {cases.length > 1 && (
        <Select
          label="Case that is drawn"
          value={shownCase.value}
          choices={[["", "Every case"], ...cases]}
          choose={(name) => {
            shownCase.value = name;
          }}
        />
      )}
    </>
  );
}

export function Model() {
  useSignalEffect(() => {
    const now = painting.value;
    if (now && !now.user && now.name in tableAt(["region"])) selected.value = ["region", now.name];
  });
  if (!isSolid.value) {
    return (
      <main class="page">
        <Section title="The study's keys">
          <Form schema={studySchema()} place={[]} usual={["title", "kind"]} />
        </Section>
      </main>
    );
  }
  const isUnread =
    bodies.value.some(({ failed }) => failed) || (specimen.value.value && !bodies.value.length);
  return (
    <main>
      <Outline />
      {isUnread ? (
        <Empty title="The specimen is not ready">
          <Messages
            kind="fault"
            texts={specimen.value.value?.faults.map(({ message }) => message) ?? []}
          />
          <button
            type="button"
            class="primary"
            onClick={() => {
              screen.value = "Specimen";
            }}
          >
            Go to the specimen
          </button>
        </Empty>
      ) : (
        <View
          picture={{ ...modelPicture.value, up: checked.value.value?.up }}
          pose={pose}
          brush={isReadingPaint.value ? undefined : brush.value}
        >
          {painting.value ? <Palette name={painting.value.name} /> : <Progress />}
        </View>
      )}
      <aside class="inspector">
        <Inspector />
      </aside>
    </main>
  );
}
