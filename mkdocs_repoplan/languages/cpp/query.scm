; languages/captures.py explains the capture names.

; This adds to the query of C.
[(class_specifier) (optional_parameter_declaration) (for_range_loop)] @expand
(namespace_definition name: (_) @name) @definition.module
(alias_declaration name: (type_identifier) @name) @definition.type
(alias_declaration type: (type_descriptor) @result)
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
[(using_declaration) (namespace_alias_definition) (template_declaration)] @statement
(lambda_expression) @scope.function
[(for_range_loop) (if_statement) (while_statement) (catch_clause)] @scope
[(qualified_identifier) (new_expression) (compound_literal_expression)] @reference
