# Draws what scripts/bench prints as an SVG of bars, each as a multiple of its race's baseline.
BEGIN { left = 100; unit = 110; longest = 4.5; y = 6 }

function text(x, class, words) {
  gsub(/&/, "\\&amp;", words)
  gsub(/</, "\\&lt;", words)
  body = body sprintf("<text x='%d' y='%d' class='%s'>%s</text>\n", x, y, class, words)
}

/^[^ ]/ { title = $0 }

$3 == "s" && $5 == "times" {
  if (title != "") {
    y += 26
    text(12, "title", title)
    title = ""
  }
  y += 20
  # A bar that would leave the picture is cut, and its label says so.
  width = unit * ($4 < longest ? $4 : longest)
  name = $1
  sub(/_/, " ", name)
  text(left - 8, "name", name)
  body = body sprintf("<rect x='%d' y='%d' width='%d' height='14' fill='%s'/>\n", left, y - 11, width,
    name == "oblivio" ? "#2563eb" : "#94a3b8")
  text(left + width + 6, "figure", sprintf("%s%.2f× (%.2f s)", $4 > longest ? "… " : "", $4, $2))
}

END {
  printf "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='%d' font-family='sans-serif' font-size='12'>\n", y + 18
  print "<style>.title { font-weight: bold } .name { text-anchor: end }</style>"
  printf "<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n", body
}
