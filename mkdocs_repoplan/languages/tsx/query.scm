; languages/captures.py explains the capture names.

; A name in lower case is an HTML element.
([(jsx_opening_element name: (identifier) @ignore) (jsx_self_closing_element name: (identifier) @ignore)]
  (#match? @ignore "^[a-z]"))
(jsx_closing_element name: (identifier) @ignore)
[(jsx_opening_element name: (_) @call) (jsx_self_closing_element name: (_) @call)]
