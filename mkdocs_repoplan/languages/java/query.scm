; languages/captures.py explains the capture names.

(package_declaration [(identifier) (scoped_identifier)] @package)
[(import_declaration) (explicit_constructor_invocation)] @statement

(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(enum_constant name: (_) @name body: (_)) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(object_creation_expression (class_body) @statement)
(superclass (_) @base .)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(type_parameter (type_identifier) @name (type_bound . (_) @type)?) @type_parameter

(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(compact_constructor_declaration name: (_) @name) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method
(method_declaration type: (_) @result)
(annotation_type_element_declaration type: (_) @result)
(method_declaration parameters: (_) @statement)
(constructor_declaration parameters: (_) @statement)
(record_declaration parameters: (_ (formal_parameter name: (_) @name) @definition.method))
(record_declaration parameters: (_ (formal_parameter) @statement))

(formal_parameter type: (_) @type name: (identifier) @name) @parameter
(spread_parameter (_) @type . (variable_declarator name: (_) @name)) @parameter @variadic
(inferred_parameters (identifier) @name @parameter)
(lambda_expression parameters: (identifier) @name @parameter)
(lambda_expression) @scope.function
(method_invocation name: (_) @callee arguments: (argument_list (lambda_expression) @callback))
(return_statement (lambda_expression) @return)

(enum_constant name: (_) @name !body) @binding
(field_declaration type: (_) @type . (variable_declarator name: (_) @name value: (_)? @value) .) @binding
(constant_declaration type: (_) @type . (variable_declarator name: (_) @name value: (_)? @value) .) @binding
; Where one declaration has several fields, each has just its own part of it.
(field_declaration type: (_) @type . (variable_declarator name: (_) @name) @binding . (variable_declarator))
(field_declaration type: (_) @type (variable_declarator) (variable_declarator name: (_) @name) @binding)

(local_variable_declaration type: (_) @type (variable_declarator name: (_) @name value: (_)? @value) @binding)
(resource type: (_) @type name: (_) @name value: (_) @value) @binding
(enhanced_for_statement type: (_) @type name: (_) @name value: (_) @iterable) @binding
(catch_formal_parameter (catch_type) @type name: (_) @name) @binding
(instanceof_expression right: (_) @type name: (_) @name) @binding @local
(type_pattern (_) @type . (identifier) @name) @binding @local
(record_pattern_component (_) @type . (identifier) @name) @binding @local
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)
 (switch_block) (switch_rule)] @scope

[(method_invocation) (object_creation_expression) (field_access) (method_reference)
 (type_identifier) (scoped_type_identifier)] @reference
(primary_expression/identifier) @reference
(annotation name: (_) @reference)
(marker_annotation name: (_) @reference)
(record_pattern . (identifier) @reference)
(assignment_expression left: (identifier) @reference)
