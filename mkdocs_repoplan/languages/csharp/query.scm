; languages/captures.py explains the capture names.

(file_scoped_namespace_declaration name: (_) @package)
(namespace_declaration name: (_) @name) @definition.module
[(using_directive) (constructor_initializer)] @statement

(class_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)
(type_parameter name: (_) @name) @type_parameter

(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(local_function_statement name: (_) @name) @definition.function
(property_declaration name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @definition.property
(method_declaration returns: (_) @result)
(local_function_statement type: (_) @result)
(property_declaration type: (_) @result)
(method_declaration parameters: (_) @statement)

(parameter type: (_)? @type name: (_) @name) @parameter
(parameter_list type: (_) @type name: (_) @name @parameter)
(implicit_parameter) @name @parameter
[(lambda_expression) (anonymous_method_expression) (indexer_declaration) (operator_declaration)
 (conversion_operator_declaration) (destructor_declaration)] @scope.function

(enum_member_declaration name: (_) @name) @binding
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @binding))
(field_declaration (variable_declaration type: (_) @type . (variable_declarator name: (_) @name) .)) @binding
(event_field_declaration (variable_declaration type: (_) @type . (variable_declarator name: (_) @name))) @binding
; Where one declaration has several fields, each has just its own part of it.
(field_declaration (_ type: (_) @type . (variable_declarator name: (_) @name) @binding . (variable_declarator)))
(field_declaration (_ type: (_) @type (variable_declarator) (variable_declarator name: (_) @name) @binding))

(local_declaration_statement (_ type: (_) @type (variable_declarator name: (_) @name ("=" . (_) @value)?) @binding @local))
(using_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name "=" . (_) @value) @binding))
(for_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name "=" . (_) @value) @binding))
(foreach_statement type: (_) @type left: (_) @name right: (_) @iterable) @binding
(catch_declaration type: (_) @type name: (_) @name) @binding @local
(declaration_expression type: (_) @type name: (_) @name) @binding @local
(declaration_pattern type: (_) @type name: (_) @name) @binding @local
(recursive_pattern type: (_)? @type name: (_) @name) @binding @local
(parenthesized_variable_designation name: (_) @name @binding @local)
(from_clause name: (_) @name . (_) @iterable) @binding
[(block) (for_statement) (foreach_statement) (using_statement) (catch_clause) (switch_expression_arm)] @scope

(initializer_expression (assignment_expression left: (identifier) @ignore))
(type/identifier) @statement
[(invocation_expression) (member_access_expression) (member_binding_expression) (object_creation_expression)
 (implicit_object_creation_expression)] @reference
[(type/generic_name) (type/qualified_name) (lvalue_expression/identifier)] @reference
