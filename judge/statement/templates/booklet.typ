// The pages: cover, running heads, titles and fonts. pdf.py writes the data.

#import "elements.typ": convert
#import "samples.typ": rule, shade

#let data = json("data.json")
#let (serif, math-font, mono) = ("New Computer Modern", "New Computer Modern Math", "DejaVu Sans Mono")

// DejaVu Sans Mono prints two accents on top of each other. These fonts stack them.
#let accented = regex("\p{Latin}\p{M}+|[\u{1ea2}-\u{1ef9}]")
#let accented-fonts = ("Noto Sans Mono", "Liberation Mono", "DejaVu Sans", "Noto Sans Mono CJK SC", serif)

#let in-language(part, body) = {
  // Chinese has its own quotation marks and dashes, at the code points of the Latin ones.
  let is-wide = part.lang in ("zh", "ja")
  let latin = (..data.fonts, if is-wide { (name: serif, covers: "latin-in-cjk") } else { serif })
  set text(font: (..latin, ..part.han.serif, serif, math-font), lang: part.lang, region: part.region)
  let leading = if is-wide { 0.85em } else { 0.65em }
  set par(leading: leading, spacing: leading + 0.45em)
  set list(indent: 0.8em, spacing: leading + 0.1em)
  set enum(indent: 0.8em, spacing: leading + 0.1em)
  // Han characters have no italics.
  show emph: set text(font: (..latin, ..part.han.sans, serif, math-font))
  show heading: set text(font: (..latin, ..part.han.sans, serif, math-font))
  show math.equation: set text(font: (math-font, ..data.fonts, ..part.han.serif, serif), weight: 400)
  show raw: set text(font: (mono, ..part.han.sans, ..data.fonts), size: 1.08em)
  show raw: it => {
    show accented: letter => box(width: 0.602em, align(center, text(font: accented-fonts, letter)))
    it
  }
  body
}

#set document(title: data.title, date: none)
// The ligatures of this font would turn --help into a dash.
#set text(font: serif, size: 11pt, hyphenate: false, ligatures: false)
#set par(justify: true)
#set table(stroke: rule, inset: (x: 7pt, y: 5.5pt))
#show heading: set par(justify: false)
#show heading: set block(above: 1.4em, below: 0.85em)
#show heading.where(level: 1): set text(size: 19pt)
#show heading.where(level: 2): set text(size: 13pt)
#show heading.where(level: 3): set text(size: 11pt)

#set page(
  paper: if data.paper == "letter" { "us-letter" } else { data.paper },
  margin: (x: 21mm, top: 25mm, bottom: 23mm),
  footer: context align(center, text(size: 9pt, counter(page).display("1 / 1", both: true))),
)

#let running-head(chapter) = context if data.cover != none or here().page() > 1 {
  set text(size: 9pt)
  set par(justify: false)
  block(stroke: (bottom: rule), inset: (bottom: 5pt), grid(
    columns: (1fr, 1fr), column-gutter: 1em, align: (left + bottom, right + bottom),
    if data.cover != none { data.title }, chapter.heading,
  ))
}

#if data.cover != none {
  show: in-language.with(data)
  let (period, labels, rows) = data.cover
  set page(footer: none)
  set align(center)
  set par(justify: false)
  v(if rows.len() > 12 { 5mm } else { 40mm })
  block(text(size: 26pt, strong(data.title)))
  block(above: 2em, below: 20mm, text(size: 13pt, period))
  set text(size: if labels.len() > 7 { 9pt } else { 10pt })
  table(
    columns: labels.len(),
    align: (x, _) => horizon + if x == 1 { left } else { center },
    inset: (x: 0.6em, y: 0.7em),
    table.header(..labels.map(it => table.cell(fill: shade, strong(it)))),
    ..for (letter, title, file, ..facts) in rows { (strong(letter), link(label(letter), title), raw(file), ..facts) },
  )
}

#for chapter in data.chapters {
  show: in-language.with(chapter)
  set page(header: running-head(chapter))
  counter(footnote).update(0)
  [#heading(chapter.heading)#label(chapter.letter)]
  block(below: 1.5em, grid(
    columns: 2, column-gutter: 1.2em, row-gutter: 0.65em,
    ..for (name, value) in chapter.facts { (text(fill: luma(70), name), value) },
  ))
  convert(chapter.blocks, chapter.letter)
}
