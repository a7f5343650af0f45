// The map alone: it draws scenes (trips/views/scenes.py), and knows the list only through `list`.

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const TOWN_ZOOM = 13;
const STREET_ZOOM = 15;

// Leaflet reads a string as HTML, so names reach it only inside elements.
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

export class TripMap {
  #map;
  #drawn = L.layerGroup();
  #byKey = new Map();
  #names = [];
  #unframed = null;

  constructor(frame, list) {
    Object.assign(this, { frame, list });
    const canvas = frame.querySelector(".map-canvas");
    this.#map = L.map(canvas, { attributionControl: false, zoomControl: false, trackResize: false, zoomSnap: 0.5, maxZoom: 19 });
    this.#map.addLayer(L.gridLayer({ className: "map-grid", tileSize: 128 })).addLayer(this.#drawn);
    if (frame.dataset.tiles) this.#map.addLayer(L.tileLayer(frame.dataset.tiles, { className: "map-tiles", maxZoom: 19, updateWhenIdle: true }));
    this.#map.addControl(L.control.zoom({ position: "bottomright" })).addControl(L.control.scale({ imperial: false }));
    if (frame.dataset.add) this.#map.on("click", ({ latlng }) => this.#offerToAdd(latlng));
    this.#map.on("dragstart", () => (this.framed = null));
    this.#map.on("moveend", () => this.#thinNames());
    new ResizeObserver(() => {
      if (!canvas.clientHeight) return;
      this.#map.invalidateSize();
      if (this.#unframed ?? this.framed) this.show(this.#unframed ?? this.framed, false);
    }).observe(canvas);
  }

  remove() {
    this.#map.remove();
  }

  // The day in view has numbered pins. The others have dots, and faint lines unless `all` are wanted.
  draw(scenes, current, all) {
    const focused = document.activeElement.closest(".map-pin")?.dataset.spot;
    const [own, others] = [[], []];
    this.#drawn.clearLayers();
    this.#byKey.clear();
    for (const [id, { pins, ways = [], arcs = [] }] of Object.entries(scenes)) {
      const style = `${this.list.hueOf(id)} ${id === current || all ? "" : "is-faint"}`;
      const line = ({ key, path }, kind) => this.#add(key, L.polyline(path, { className: `${kind} ${style}`, interactive: false }));
      for (const way of ways) line(way, "map-way");
      for (const arc of arcs) {
        line(arc, "map-arc");
        [arc.path[0], arc.path.at(-1)].forEach((at, end) => {
          const html = element("span", "", arc.ends[end]);
          (id === current ? own : others).push(html);
          const icon = L.divIcon({ className: "map-town", html, iconSize: [8, 8] });
          this.#drawn.addLayer(L.marker(at, { icon, interactive: false, keyboard: false, zIndexOffset: -1000 }));
        });
      }
      for (const pin of pins) {
        if (id !== current && pin.stay) continue;
        const layer = id === current ? this.#pin(pin, style) : L.circleMarker(pin.at, { radius: 5, className: `map-dot ${style}`, bubblingMouseEvents: false });
        layer.bindTooltip(element("span", "", pin.title), { direction: "top", offset: [0, id === current ? -16 : -4] });
        layer.on({
          click: () => this.list.reveal(pin.key),
          keypress: ({ originalEvent }) => ["Enter", " "].includes(originalEvent.key) && (originalEvent.preventDefault(), this.list.reveal(pin.key)),
        });
        this.#add(pin.key, layer);
      }
    }
    this.#names = [...own, ...others];
    this.#thinNames();
    if (focused) this.frame.querySelector(`.map-pin[data-spot="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }

  // A hidden map has no size to fit anything to, so it does that once it is seen.
  show(points, animate = !calm.matches) {
    if (!points.length) return;
    this.#unframed = this.frame.clientHeight ? null : points;
    if (this.#unframed) return;
    this.framed = points;
    const [side, top] = this.frame.clientHeight < 300 ? [20, 28] : [48, 72];
    const maxZoom = points.length > 1 ? STREET_ZOOM + 1 : TOWN_ZOOM;
    this.#map.invalidateSize().fitBounds(points, { paddingTopLeft: [side, top], paddingBottomRight: [48, side], maxZoom, animate });
  }

  locate(key) {
    const pin = this.#byKey.get(key)?.find((layer) => layer.getLatLng);
    if (!pin) return;
    this.framed = this.#unframed = null;
    this.#map.invalidateSize().setView(pin.getLatLng(), Math.max(STREET_ZOOM, this.#map.getZoom() ?? 0), { animate: !calm.matches });
  }

  light(key, lit) {
    for (const layer of this.#byKey.get(key) ?? []) {
      layer.getElement()?.classList.toggle("is-lit", lit);
      if (layer.getElement()) layer[lit ? "openTooltip" : "closeTooltip"]();
    }
  }

  // Where the names of towns and airports overlap, the first stays: the day in view comes first.
  #thinNames() {
    const shown = [];
    for (const [name, box] of this.#names.map((name) => [name, name.getBoundingClientRect()])) {
      const covered = shown.some((other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom);
      name.classList.toggle("is-covered", covered);
      if (!covered) shown.push(box);
    }
  }

  #add(key, layer) {
    this.#byKey.set(key, [...(this.#byKey.get(key) ?? []), layer]);
    this.#drawn.addLayer(layer);
  }

  #pin({ key, at, label, title, stay }, style) {
    const html = element("span", stay ? "pin pin-stay" : "pin", label);
    if (stay) html.append(this.frame.querySelector("[data-bed] svg").cloneNode(true));
    const icon = L.divIcon({ className: `map-pin ${style}`, html, iconSize: [28, 28] });
    return L.marker(at, { icon, zIndexOffset: stay ? -500 : 0 }).on("add", ({ target }) => {
      target.getElement().dataset.spot = key;
      target.getElement().ariaLabel = `${stay ? "Your stay" : label}: ${title}`;
    });
  }

  #offerToAdd(spot) {
    const { lat, lng } = spot.wrap();
    const button = element("button", "link", "Add a place here");
    button.addEventListener("click", () => {
      this.#map.closePopup();
      this.list.addAt(`${lat.toFixed(5)}, ${lng.toFixed(5)}`);
    });
    L.popup({ closeButton: false }).setLatLng(spot).setContent(button).openOn(this.#map);
  }
}
