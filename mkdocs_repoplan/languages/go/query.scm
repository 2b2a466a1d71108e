; languages/captures.py explains the capture names.

(package_clause (package_identifier) @package)
(function_declaration name: (identifier) @name) @definition.function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [(type_identifier) @owner
             (generic_type type: (_) @owner)
             (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (field_identifier) @name) @definition.method
(type_spec type: (interface_type (method_elem name: (field_identifier) @name) @definition.method))

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.class
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
; Any other defined type can have methods too. One made from a named type gets none of that type's.
(type_spec
  name: (_) @name
  type: [(type_identifier) (qualified_type) (generic_type) (pointer_type) (parenthesized_type) (function_type)
         (slice_type) (array_type) (map_type) (channel_type)]) @definition.class
(type_spec type: [(slice_type) (array_type) (map_type) (channel_type)] @base)
(type_spec type: (function_type result: (_) @result))
(type_spec type: (interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @base .)))
(type_alias name: (_) @name) @definition.type
(type_alias type: (_) @result)

(type_spec type: (struct_type (field_declaration_list (field_declaration . name: (_) type: (_) @type) @name @binding)))
(type_spec type: (struct_type (field_declaration_list (field_declaration !name) @statement)))
(var_spec type: (_) @type) @name @binding
(var_spec !type value: (_) @value) @name @binding
(const_spec type: (_) @type) @name @binding
(const_spec !type value: (_) @value) @name @binding
(const_spec !type !value) @name @binding
(short_var_declaration left: (_) @name right: (_) @value) @binding
(receive_statement left: (_) @name ":=" right: (_) @value) @binding
(range_clause left: (_) @name ":=" right: (_) @value) @binding

(type_parameter_declaration name: (_) @name type: (_) @type) @type_parameter
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [(generic_type (type_arguments (type_elem (type_identifier) @name) @type_parameter))
             (pointer_type (generic_type (type_arguments (type_elem (type_identifier) @name) @type_parameter)))])))
(function_declaration (parameter_list) @statement)
(method_declaration (parameter_list) @statement)
(func_literal (parameter_list) @statement)
(function_declaration result: (_) @result)
(method_declaration result: (_) @result)
(type_spec type: (interface_type (method_elem result: (_) @result)))
(parameter_declaration name: (_) @ignore)
(variadic_parameter_declaration name: (_) @ignore)
(type_switch_statement alias: (expression_list (identifier) @ignore))

(func_literal) @scope.function
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] @scope
[(import_spec) (type_case) (default_case)] @statement

[(identifier) (type_identifier) (qualified_type) (selector_expression) (call_expression)
 (type_conversion_expression) (literal_value)] @reference
