; languages/captures.py explains the capture names.

; C++ uses this query too.
[(function_definition) (declaration) (field_declaration) (type_definition) (parameter_declaration)
 (struct_specifier) (union_specifier) (enum_specifier) (enumerator) (preproc_def) (preproc_function_def)] @expand
(preproc_include) @statement
[(compound_statement) (for_statement)] @scope
(preproc_params (identifier) @ignore)
[(call_expression) (field_expression) (identifier) (type_identifier)] @reference
