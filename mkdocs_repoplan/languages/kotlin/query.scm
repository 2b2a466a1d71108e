; languages/captures.py explains the capture names.

(package_header (qualified_identifier) @package)
(source_file (import) @statement)

(class_declaration "interface" name: (_) @name (class_body)? @body) @definition.interface
(class_declaration name: (_) @name (enum_class_body) @body) @definition.enum
(class_declaration name: (_) @name (class_body)? @body) @definition.class
; A companion object opens no scope: its members are reached through the class, so they join it.
(object_declaration name: (_) @name (class_body)? @body) @definition.class
(enum_entry (identifier) @name (class_body) @body) @definition.class
(object_literal (class_body) @statement)
(type_alias type: (_) @name) @definition.type
(type_alias [(user_type) (nullable_type) (function_type)] @result)
(class_declaration (delegation_specifiers (_ [(user_type) @base (_ . (user_type) @base)])))
(object_declaration (delegation_specifiers (_ [(user_type) @base (_ . (user_type) @base)])))
(type_parameter (identifier) @name (user_type)? @type) @type_parameter

(function_declaration [(user_type) (nullable_type)] @owner . name: (_) @name (function_body)? @body) @definition.function
(function_declaration name: (_) @name (function_body)? @body) @definition.function
(secondary_constructor "constructor" @name (block)? @body) @definition.method
(property_declaration [(user_type) (nullable_type)] @owner . (variable_declaration (identifier) @name) (getter)? @body) @definition.property
(property_declaration [(user_type) (nullable_type)] . (variable_declaration (identifier) . (_) @result))
(function_declaration (function_value_parameters) . [(user_type) (nullable_type) (function_type)] @result)
(function_declaration (function_body "=" (_) @return))
(function_declaration (function_value_parameters) @statement)
(function_value_parameters (parameter (identifier) @name . (_) @type) @parameter)
(lambda_parameters (variable_declaration (identifier) @name (_)? @type) @parameter)
(lambda_parameters (multi_variable_declaration) @name @parameter)
(setter (identifier) @name @parameter)
[(lambda_literal) (anonymous_function) (setter)] @scope.function
[(lambda_literal) (class_parameter)] @statement

(enum_entry (identifier) @name) @binding
(class_parameter ["val" "var"] . (identifier) @name . (_) @type) @binding
(property_declaration (variable_declaration (identifier) @name (_)? @type) ("=" . (_) @value)?) @binding
(property_declaration (multi_variable_declaration) @name "=" . (_) @value) @binding
(when_subject (variable_declaration) @name . (_) @value) @binding @local
(for_statement [(variable_declaration) (multi_variable_declaration)] @name . (_) @iterable) @binding
(catch_block (identifier) @name . (user_type) @type) @binding
(if_expression condition: (is_expression left: (identifier) @name "is" right: (_) @type) . (_) @narrowed)
[(block) (for_statement) (catch_block) (when_expression)] @scope

(delegation_specifier (constructor_invocation (user_type) @call))
[(call_expression) (navigation_expression) (infix_expression) (callable_reference) (user_type)] @reference
(primary_expression/identifier) @reference
