// A rules sheet, then the pages of pieces. All of a designer's text comes in as data, so it stays text.
#let data = json("data.json")
#set document(title: data.title)
#set page(width: data.width * 1mm, height: data.height * 1mm, margin: 16mm)
#set text(font: data.fonts, size: 9.5pt, fill: rgb(data.ink))
#set table(stroke: (x, y) => (bottom: 0.4pt + rgb("#d9d2c3")), inset: (x: 5pt, y: 4.5pt))
#show heading: set block(above: 16pt, below: 8pt)

#text(size: 22pt, weight: "bold", data.title)

#data.about

#text(fill: rgb(data.faint), data.variant)

#if data.note != "" { block(fill: rgb("#fdf3cf"), inset: 8pt, radius: 4pt, width: 100%, emph(data.note)) }

#if data.outdated.len() > 0 [
  == Take these out of your old set
  #data.outdated.join(", ")
]

#if data.steps.len() > 0 [
  == How to play
  #enum(..data.steps)
]

#if data.rules.len() > 0 [
  == The rules as they stand
  #table(
    columns: (1fr, 22%, 26%, auto),
    table.header([*Rule*], [*Value*], [*Name*], [*Mark*]),
    ..data.rules.map(((meaning, value, name, mark, changed)) => {
      let cells = (meaning, strong(value), text(fill: rgb(data.faint), name), mark)
      cells.map(cell => table.cell(fill: if changed { rgb("#d2f1ec") }, cell))
    }).flatten()
  )
]

#set page(margin: 0mm)
// On both sides of the paper, each page of cards must be a front, and other pieces must have nothing behind them.
#if data.duplex { pagebreak(to: "odd", weak: true) }
#for (at, file) in data.pages.enumerate() {
  page(image(file, width: 100%, height: 100%))
  if data.duplex and at >= data.cards { page[] }
}
