// The printed itinerary. Every word arrives as JSON from pdf.py, so none of it is ever read as markup.
#let trip = json(bytes(sys.inputs.trip))

#let (ink, muted, hairline, paper) = (rgb("#1b2a2b"), rgb("#566565"), rgb("#ddd6c8"), rgb("#faf7f1"))
#let (brand, accent, amber) = (rgb("#0d5f5e"), rgb("#b23c22"), rgb("#7d5300"))
#let tints = (flight: rgb("#24598f"), ground: rgb("#24598f"), stay: rgb("#70428f"), visit: brand, meal: accent)

// Whichever of these are installed; typst then falls back on any font that has the letter.
#let scripts = ("Noto Sans CJK " + trip.han, "Noto Sans Arabic", "Noto Sans Thai", "Noto Sans Hebrew")
#let sans = ("Inter", "Noto Sans", "Helvetica Neue", "Segoe UI", "Liberation Sans", "Libertinus Serif", ..scripts)
#let serif = ("Libertinus Serif", ..scripts)

#set document(title: trip.title)
#set text(font: sans, size: 9.5pt, fill: ink, lang: "en", hyphenate: false)
#set par(leading: 0.55em, spacing: 0.6em)
#set list(marker: text(fill: muted)[•], spacing: 0.8em)
// A long link has nowhere to break.
#show regex("[!-~]{32,}"): it => it.text.clusters().map(box).join()

#let small(body, fill: muted) = text(size: 8.3pt, fill: fill, body)
#let eyebrow(body, fill: accent) = text(size: 7.3pt, weight: "bold", tracking: 0.05em, fill: fill, upper(body))
#let dotted(parts) = parts.filter(part => part != "").join("  ·  ")
#let brief(words) = {
  let letters = words.clusters()
  if letters.len() > 36 { letters.slice(0, 35).join() + "…" } else { words }
}

#set page(
  paper: trip.paper,
  margin: (x: 19mm, top: 18mm, bottom: 21mm),
  footer: context small(grid(
    columns: (1fr, auto), column-gutter: 6mm,
    dotted((brief(trip.title), trip.made, if trip.notice != "" { "Has samples" } else { "" })),
    [Page #counter(page).display() of #counter(page).final().first()],
  )),
)

#show heading.where(level: 1): it => block(above: 22pt, below: 10pt, sticky: true, text(
  font: serif, size: 19pt, weight: "semibold", fill: brand, it.body,
))
#show heading.where(level: 2): it => text(font: serif, size: 13.5pt, weight: "semibold", it.body)

#let badge(body, fill) = box(
  inset: (x: 4pt), outset: (y: 2.4pt), radius: 2pt, stroke: 0.5pt + fill,
  text(size: 7.8pt, weight: "bold", fill: fill, body),
)

// `in-day` is the short form: a journey's flights and terms are told once, on the first page.
#let row(entry, in-day: false) = {
  let quiet = entry.minor
  let when = if in-day { entry.time } else [#strong(entry.date, delta: 200) \ #small(entry.time)]
  let tint = tints.at(entry.kind, default: muted)
  let body = {
    text(
      weight: if quiet { "regular" } else { "semibold" },
      if in-day or entry.kind != "stay" { entry.title } else { entry.name },
    )
    if entry.booked != "" [#h(5pt)#badge(entry.booked, if entry.rehearsal { amber } else { brand })]
    let aside = if quiet { dotted((..entry.facts, entry.note)) }
    if aside != none [#h(6pt)#small(aside)]
    let lines = if quiet { () } else { (dotted(entry.facts), entry.about, ..if not in-day { entry.details }) }
    for line in lines.filter(line => line not in (none, "")) [\ #small(line)]
    if entry.reference != "" [\ #small[Reference] #text(weight: "bold", entry.reference)]
    if entry.note != "" and not quiet [\ #small(fill: ink)[Note: #entry.note]]
    if entry.found_at != "" [\ #small[Price from #entry.found_at]]
    for line in entry.cautions [\ #small(fill: accent, line)]
  }
  block(
    breakable: entry.note.len() + entry.about.len() > 600 or (entry.note + entry.about).split("\n").len() > 8,
    width: 100%, spacing: 0pt, inset: (y: if in-day { 4.2pt } else { 6.5pt }),
    stroke: if not in-day { (top: 0.5pt + hairline) },
    grid(
      columns: (27mm, 4mm, 1fr, 37mm),
      text(size: 8.8pt, number-width: "tabular", fill: if quiet { muted } else { ink }, when),
      pad(top: 1pt, circle(radius: 2.3pt, stroke: 0.8pt + tint, fill: if not quiet { tint })),
      body,
      align(right, pad(left: 3mm, small(fill: if entry.sample { amber } else { muted }, entry.price.replace("≈ ", "≈\u{a0}")))),
    ),
  )
}

// Overview

#eyebrow[Itinerary]
#block(above: 9pt, below: 12pt, text(
  font: serif, size: if trip.title.clusters().len() > 50 { 22pt } else { 33pt }, weight: "semibold", trip.title,
))
#text(size: 11pt, fill: muted, dotted(trip.subtitle))
#block(above: 13pt, below: 13pt, line(length: 100%, stroke: 1.4pt + brand))

#if trip.places.len() > 0 {
  grid(
    columns: (1fr,) * calc.min(3, trip.places.len()), gutter: 11pt,
    ..trip.places.map(place => [
      #text(weight: "semibold", size: 10.5pt, place.name) \ #small(dotted((place.dates, place.nights)))
    ]),
  )
}

#block(above: 14pt, width: 100%, inset: 11pt, radius: 5pt, fill: paper, stroke: 0.5pt + hairline, {
  set par(spacing: 0.9em)
  par(text(weight: "semibold", trip.costs.verdict))
  if trip.notice != "" { par(small(fill: amber, trip.notice)) }
  if trip.counts != "" {
    context par(small[The checks list #trip.counts, on page #locate(<checks>).page().])
  }
})
#block(above: 8pt, small(trip.small_print))

#if trip.travel.len() > 0 [
  = Flights and travel
  #trip.travel.map(row).join()
]
#if trip.stays.len() > 0 [
  = Stays
  #trip.stays.map(row).join()
]

#if trip.notes.len() > 0 [
  = Notes
  #trip.notes.map(par).join()
]

// The days. One that fits on a page is kept on one.

#for (index, day) in trip.days.enumerate() {
  let body = {
    if index == 0 { heading[Day by day]; v(5pt) }
    block(sticky: true, width: 100%, above: 0pt, below: 4pt, inset: (bottom: 6pt), stroke: (bottom: 0.5pt + hairline), grid(
      columns: (31mm, auto, 1fr), align: bottom,
      eyebrow[Day #day.number], heading(level: 2, day.heading), align(right, pad(left: 4mm, small(day.places))),
    ))
    if day.entries.len() == 0 { pad(left: 31mm, y: 3pt, small[Nothing planned]) }
    day.entries.map(entry => row(entry, in-day: true)).join()
  }
  context block(
    above: if index == 0 { 22pt } else { 15pt },
    breakable: measure(body, width: page.width - 38mm).height > 125mm,
    body,
  )
}

#for (title, entries) in (("Ideas with no day yet", trip.ideas), ("On no set day", trip.undated)) {
  if entries.len() > 0 {
    heading(title)
    entries.map(entry => row(entry + (date: "Any day", minor: false))).join()
  }
}

// Budget

#let costs = trip.costs
#block(breakable: false, above: 22pt)[
  = Budget
  #if costs.total != none {
    let cells(line) = (line.name, line.quoted, line.estimated, line.total).map(c => if c == "" { "–" } else { c })
    set text(number-width: "tabular")
    table(
      columns: (1fr, 30mm, 30mm, 30mm), align: (left, right, right, right), inset: (x: 0pt, y: 5.5pt),
      stroke: (_, y) => if y > 0 { (top: if y == costs.rows.len() + 1 { 1pt + ink } else { 0.5pt + hairline }) },
      table.header(..("Category", if costs.synthetic { "Quoted or sample" } else { "Quoted" }, "Estimated", "Total")
        .map(name => eyebrow(name, fill: muted))),
      ..costs.rows.map(cells).flatten(),
      ..cells(costs.total).map(strong),
      ..if costs.per_person != "" { ("For each person", "", "", costs.per_person) },
      ..if costs.ceiling != "" { ("Your budget", "", "", costs.ceiling) },
    )
  }
  #block(above: 9pt, text(weight: "semibold", costs.verdict))
]
#for note in costs.notes { block(above: 7pt, small(note)) }

// What is wrong, and what is unchecked

#for (index, (title, lines)) in trip.checks.enumerate() {
  if index == 0 [#heading(title) <checks>] else { heading(title) }
  list(..lines)
}
