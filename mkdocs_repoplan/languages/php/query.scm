; languages/captures.py explains the capture names.

(namespace_definition name: (namespace_name) @package !body)
(namespace_definition name: (namespace_name) @name body: (compound_statement)) @definition.module
(class_declaration name: (name) @name) @definition.class
(interface_declaration name: (name) @name) @definition.interface
(trait_declaration name: (name) @name) @definition.interface
(enum_declaration name: (name) @name) @definition.enum
(function_definition name: (name) @name) @definition.function
(method_declaration name: (name) @name) @definition.method
(base_clause [(name) (qualified_name)] @base)
(class_interface_clause [(name) (qualified_name)] @base)
(function_definition return_type: (_) @result)
(method_declaration return_type: (_) @result)

(property_declaration type: (_)? @type (property_element name: (variable_name) @name)) @binding
(const_declaration (const_element . (name) @name)) @binding
(enum_case name: (name) @name) @binding
(simple_parameter type: (_)? @type name: (variable_name) @name) @parameter
(property_promotion_parameter type: (_)? @type name: (_) @name) @parameter
(variadic_parameter type: (_)? @type name: (variable_name) @name) @parameter @variadic

[(anonymous_function) (arrow_function)] @scope.function
(anonymous_class body: (declaration_list) @scope.function @unbound)
[(compound_statement) (case_statement) (colon_block)] @branch
(assignment_expression left: [(variable_name) (list_literal)] @name right: (_) @value) @binding @local
(assignment_expression left: (member_access_expression)) @statement
(catch_clause type: (type_list) @type name: (variable_name) @name) @binding @local
(return_statement (_) @return)

[(namespace_use_declaration) (use_declaration) (property_promotion_parameter) (foreach_statement)
 (require_expression) (require_once_expression) (include_expression) (include_once_expression)] @statement
(binary_expression operator: "instanceof") @statement
(attribute . [(name) (qualified_name)] @reference)
[(function_call_expression) (member_call_expression) (nullsafe_member_call_expression) (scoped_call_expression)
 (member_access_expression) (nullsafe_member_access_expression) (scoped_property_access_expression)
 (class_constant_access_expression) (object_creation_expression) (named_type)] @reference
(primary_expression/name) @reference
