"""A `.h` file is read in the language that it is written in."""


def test_classes_in_headers_are_found_however_they_are_laid_out(graph_of):
    found = graph_of(
        {
            "point.h": "#pragma once\nstruct Point { int size() { return 1; } };\n",
            "first.h": "class First\n{\npublic:\n    void go();\n};\n",
            "dial.h": "#pragma once\nclass\tDial { public: void turn(); };\n",
            "main.cpp": '#include "point.h"\n#include "first.h"\n#include "dial.h"\n'
            "int main() { Point p; First f; Dial d; f.go(); d.turn(); return p.size(); }\n",
        }
    )
    assert {"Point.size", "First.go", "Dial.turn"} <= found.targets("main", "calls")
