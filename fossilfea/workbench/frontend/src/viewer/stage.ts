import {
  Box3,
  BufferAttribute,
  Mesh,
  OrthographicCamera,
  Ray,
  Scene,
  Vector3,
  Vector4,
  WebGLRenderer,
} from "three";
import { colourBar, type Scale } from "./colours";
import { listen } from "./controls";
import { drawBearings, drawMark, type Mark, svg } from "./marks";
import { Shading } from "./material";
import type { Triple } from "./packing";
import { Pose } from "./pose";
import { type Hit, type Shape, Skin } from "./skin";
import { element } from "./text";

export interface Part {
  shape: Shape;
  /** At each point, for the picture's scale. Without them it takes `colour`. */
  values?: Float32Array;
  colour?: string;
  /** A coat lies on another part, and cannot be picked. The face of a cut is never cut away. */
  role?: "coat" | "face";
}

export interface Cut {
  through: Triple;
  /** What lies on this side is taken away. */
  direction: Triple;
}

export interface Picture {
  parts: Part[];
  marks?: Mark[];
  scale?: Scale;
  cut?: Cut;
  up?: Triple | null;
  /** It takes the pose that another stage set, about its own middle if it lies elsewhere. */
  follows?: boolean;
}

export interface Brush {
  radius: number;
  touch(shape: Shape, triangles: number[], erasing: boolean): void;
  lift(): void;
}

// A large surface takes seconds to index, so that outlives the stage.
const skins = new WeakMap<Shape, Skin>();
const BONE = "#e6dcc6";
const HELP = "3D view. Arrows turn, Shift and arrows slide, plus and minus zoom, Enter picks.";

/** A picture that turns. It is drawn only when something has changed. */
export class Stage {
  /** Where nothing is hit, `air` gives the place under the pointer at the depth of a point. */
  onPick?: (hit: Hit | undefined, air: (depth?: Triple) => Triple) => void;
  brush?: Brush;
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  private readonly scene = new Scene();
  private readonly drawn = new Map<Shape, { skin: Skin; mesh: Mesh<Skin["geometry"], Shading> }>();
  private readonly signs = svg("svg", { class: "ff-signs", "aria-hidden": "true" });
  private readonly cursor = element("div", "ff-brush");
  private readonly legend = element("div");
  private readonly resizing = new ResizeObserver(() => this.redraw());
  private picture: Picture = { parts: [] };
  private readonly middle = new Vector3();
  private frame = 0;

  /** It throws if the browser has no WebGL. */
  constructor(
    private readonly host: HTMLElement,
    readonly pose = new Pose(),
    sharesWheel = false,
  ) {
    Object.assign(host, { tabIndex: 0, role: "application", ariaLabel: HELP });
    host.classList.add("ff-stage");
    host.append(this.renderer.domElement, this.signs, this.cursor, this.legend);
    this.renderer.domElement.addEventListener("webglcontextrestored", this.redraw);
    this.hover(undefined);
    listen(this, host, sharesWheel);
    pose.listeners.add(this.redraw);
    this.resizing.observe(host);
  }

  /** The millimetres in a pixel. */
  get pixel(): number {
    return this.pose.span / Math.min(this.host.clientWidth, this.host.clientHeight);
  }

  show(picture: Picture): void {
    const before = this.picture;
    this.picture = picture;
    if (isSame(before, picture)) return;
    for (const [shape, { mesh }] of this.drawn) {
      if (picture.parts.some((part) => part.shape === shape)) continue;
      mesh.removeFromParent().geometry.dispose();
      // Its material is kept until the next is drawn, or the shader would be compiled again.
      requestAnimationFrame(() => requestAnimationFrame(() => mesh.material.dispose()));
      this.drawn.delete(shape);
    }
    const { cut, scale } = picture;
    const way = cut && new Vector3(...cut.direction);
    const plane = way && new Vector4(...cut.direction, way.dot(new Vector3(...cut.through)));
    const box = new Box3();
    picture.parts.forEach(({ shape, values, colour, role }, index) => {
      const { mesh } = this.drawn.get(shape) ?? this.add(shape);
      if (values && mesh.geometry.attributes.value?.array !== values) {
        const attribute = mesh.geometry.attributes.value ?? new BufferAttribute(values, 1);
        mesh.geometry.setAttribute(
          "value",
          Object.assign(attribute, { array: values, needsUpdate: true }),
        );
      }
      const look = (values && scale) ?? colour ?? BONE;
      mesh.material.set(look, role === "face" ? undefined : plane, role === "coat" ? index : 0);
      if (!role && mesh.geometry.boundingBox) box.union(mesh.geometry.boundingBox);
    });
    if (!box.isEmpty() && !picture.follows)
      this.pose.fit(box.min, box.max, this.aspect, picture.up);
    box.getCenter(this.middle);
    this.legend.replaceChildren(...(scale ? [colourBar(scale)] : []));
    this.redraw();
  }

  reset(): void {
    this.pose.reset(this.aspect);
  }

  lookAlong(axis: number, sign: number): void {
    this.pose.lookFrom(new Vector3().setComponent(axis, sign).toArray());
  }

  /** Turns to a place and closes in. It gives a cut that shows the place, if nothing else can. */
  goTo(at: Triple): Cut | undefined {
    const [nearest] = this.skins
      .map((skin) => skin.closest(at))
      .sort((a, b) => a.distance - b.distance);
    const ways = [
      nearest.normal,
      ...[0, 1, 2].flatMap((i) =>
        [1, -1].map((sign) => new Vector3().setComponent(i, sign).toArray()),
      ),
    ];
    const clear = ways.find((way) => !this.isHidden(at, new Vector3(...way)));
    const direction =
      clear ?? ways.slice(1).sort((a, b) => dot(b, nearest.normal) - dot(a, nearest.normal))[0];
    this.pose.lookFrom(direction);
    this.pose.closeIn(at);
    return clear ? undefined : { through: at, direction };
  }

  click(x: number, y: number): void {
    const ray = this.rayAt(x, y);
    this.onPick?.(this.first(ray), (depth = this.pose.centre.toArray()) =>
      ray.at(new Vector3(...depth).sub(ray.origin).dot(ray.direction), new Vector3()).toArray(),
    );
  }

  /** Whether there was a brush, and something under it. */
  dab(x: number, y: number, erasing: boolean): boolean {
    const hit = this.brush && this.first(this.rayAt(x, y));
    const skin = hit && this.drawn.get(hit.shape)?.skin;
    if (hit && skin) this.brush?.touch(hit.shape, skin.brushed(hit, this.brush.radius), erasing);
    return Boolean(hit);
  }

  hover(at: [number, number] | undefined): void {
    this.cursor.hidden = !(at && this.brush);
    if (!at || !this.brush) return;
    const width = `${(2 * this.brush.radius) / this.pixel}px`;
    Object.assign(this.cursor.style, {
      left: `${at[0]}px`,
      top: `${at[1]}px`,
      width,
      height: width,
    });
  }

  close(): void {
    this.show({ parts: [] });
    cancelAnimationFrame(this.frame);
    this.pose.listeners.delete(this.redraw);
    this.resizing.disconnect();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private get aspect(): number {
    return this.host.clientWidth / this.host.clientHeight || 1;
  }

  private get centre(): Vector3 {
    const shift = this.middle.clone().sub(this.pose.middle);
    const isApart = this.picture.follows && shift.length() > 0.25 * this.pose.length;
    return this.pose.centre.clone().addScaledVector(shift, isApart ? 1 : 0);
  }

  private get skins(): Skin[] {
    const solid = this.picture.parts.filter((part) => part.role !== "coat");
    return solid.flatMap((part) => this.drawn.get(part.shape)?.skin ?? []);
  }

  private add(shape: Shape) {
    const skin = skins.get(shape) ?? new Skin(shape);
    skins.set(shape, skin);
    const mesh = Object.assign(new Mesh(skin.geometry, new Shading()), { frustumCulled: false });
    this.scene.add(mesh);
    this.drawn.set(shape, { skin, mesh });
    return { skin, mesh };
  }

  private rayAt(x: number, y: number): Ray {
    const { pose, host, pixel } = this;
    const origin = this.centre
      .addScaledVector(pose.axis(0), (x - host.clientWidth / 2) * pixel)
      .addScaledVector(pose.axis(1), (host.clientHeight / 2 - y) * pixel)
      .addScaledVector(pose.axis(2), 4 * pose.length);
    return new Ray(origin, pose.axis(2).negate());
  }

  private first(ray: Ray): Hit | undefined {
    const { cut } = this.picture;
    const isThere = ({ at }: Hit) =>
      !cut || dot(at, cut.direction) - dot(cut.through, cut.direction) < 1e-4 * this.pose.length;
    const depth = ({ at }: Hit) => dot(at, ray.direction.toArray());
    const hits = this.skins.flatMap((skin) => skin.hits(ray)).filter(isThere);
    return hits.sort((a, b) => depth(a) - depth(b))[0];
  }

  private isHidden(at: Triple, towards: Vector3): boolean {
    const start = new Vector3(...at).addScaledVector(towards, 0.01 * this.pose.length);
    return Boolean(this.first(new Ray(start, towards)));
  }

  private readonly redraw = (): void => {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      if (this.host.clientWidth && this.host.clientHeight) this.draw();
    });
  };

  private draw(): void {
    const { pose, pixel, renderer } = this;
    const { clientWidth: width, clientHeight: height } = this.host;
    const [across, down] = [width, height].map((side) => Math.floor(side * devicePixelRatio));
    const canvas = renderer.domElement;
    if (canvas.width !== across || canvas.height !== down) renderer.setSize(across, down, false);
    const [right, top, deep] = [(width * pixel) / 2, (height * pixel) / 2, 4 * pose.length || 1];
    const camera = new OrthographicCamera(-right, right, top, -top, -deep, deep);
    camera.position.copy(this.centre);
    camera.quaternion.copy(pose.turn);
    renderer.render(this.scene, camera);

    const flat = (at: Triple): [number, number] => {
      const { x, y } = new Vector3(...at).project(camera);
      return [((1 + x) * width) / 2, ((1 - y) * height) / 2];
    };
    const isHidden = ({ at, from = at }: Mark) =>
      [at, from].every((end) => this.isHidden(end, pose.axis(2)));
    this.signs.replaceChildren(
      ...(this.picture.marks ?? []).map((mark) => drawMark(mark, flat, isHidden(mark))),
      ...(this.drawn.size ? drawBearings(pose, [width, height], pixel) : []),
    );
    this.host.dataset.triangles = String(renderer.info.render.triangles);
  }
}

function isSame(a: Picture, b: Picture): boolean {
  const arrays = ({ parts }: Picture) =>
    parts.flatMap(({ shape, values, colour }) => [shape, values, colour]);
  const rest = ({ marks, cut, scale, up }: Picture) =>
    JSON.stringify([marks, cut, up, scale && { ...scale, values: null }]);
  const [first, second] = [a, b].map(arrays);
  return (
    first.length === second.length &&
    first.every((each, i) => each === second[i]) &&
    rest(a) === rest(b)
  );
}

function dot(a: Triple, b: Triple): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
