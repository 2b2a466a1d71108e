; languages/captures.py explains the capture names.

; Of several definitions that match one node, the first here counts.
[(class_declaration name: (_) @name) (abstract_class_declaration name: (_) @name)] @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(type_alias_declaration name: (_) @name) @definition.type
[(internal_module name: (identifier) @name) (module name: (identifier) @name)] @definition.module
[(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)] @definition.function
(function_signature name: (_) @name) @definition.function @stub
(variable_declarator name: (identifier) @name type: (_)? @type
  value: [(arrow_function) (function_expression) (generator_function)] @function) @definition.function
(variable_declarator name: (identifier) @name value: (class) @function) @definition.class
(export_statement "default" @name value: [(arrow_function) (function_expression)] @function) @definition.function
(export_statement "default" @name value: (binary_expression operator: "&&" right:
  [(function_expression) @function (parenthesized_expression (arrow_function) @function)])) @definition.function
(export_statement "default" @name value: (class) @function) @definition.class

; CommonJS, and members that are assigned to a prototype or an object.
(assignment_expression left: (member_expression) @_left right: (function_expression name: (_) @name) @function
  (#eq? @_left "module.exports")) @definition.function
(assignment_expression left: (member_expression) @_left right: (class name: (_) @name) @function
  (#eq? @_left "module.exports")) @definition.class
(assignment_expression left: (member_expression property: (_) @name) @_left
  right: [(arrow_function) (function_expression)] @function
  (#match? @_left "^(module\\.exports|(module\\.)?exports\\.[\\w$]+)$")) @definition.function
(assignment_expression left: (member_expression property: (_) @name) @_left right: (class) @function
  (#match? @_left "^(module\\.exports|(module\\.)?exports\\.[\\w$]+)$")) @definition.class
(assignment_expression left: (member_expression) @_left
  right: (object
    [(method_definition name: (property_identifier) @name)
     (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @function)] @definition.function)
  (#eq? @_left "module.exports"))
(assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @_of) property: (_) @name)
  right: (function_expression) @function (#eq? @_of "prototype")) @definition.method
(assignment_expression left: (member_expression object: (identifier) @owner property: (_) @_of)
  right: (object
    [(method_definition name: (property_identifier) @name)
     (pair key: (property_identifier) @name value: (function_expression) @function)] @definition.method)
  (#eq? @_of "prototype"))
(program (expression_statement
  [(assignment_expression left: (member_expression object: (identifier) @owner property: (_) @name)
     right: [(arrow_function) (function_expression)] @function) @definition.method
   (assignment_expression right:
     (assignment_expression left: (member_expression object: (identifier) @owner property: (_) @name)
       right: (function_expression) @function) @definition.method)]))

(method_definition name: [(property_identifier) (private_property_identifier)] @name) @definition.method @unbound
[(method_signature name: (property_identifier) @name)
 (abstract_method_signature name: (property_identifier) @name)] @definition.method @stub
(public_field_definition name: [(property_identifier) (private_property_identifier)] @name type: (_)? @type
  value: [(arrow_function) (function_expression)] @function) @definition.method
(pair key: (property_identifier) @name value: (arrow_function) @function) @definition.method
(pair key: (property_identifier) @name value: (function_expression) @function @unbound) @definition.method

[(arrow_function) (method_definition) (method_signature) (function_type) (constructor_type) (construct_signature)] @scope.function
[(function_expression) (generator_function) (class)] @scope.function @unbound
[(for_statement) (for_in_statement) (catch_clause) (switch_body) (conditional_type) (index_signature)] @scope

[(required_parameter
   pattern: [(identifier) @name (object_pattern) @name (array_pattern) @name (rest_pattern) @name @rest] type: (_)? @type)
 (optional_parameter pattern: (_) @name type: (_)? @type)] @parameter
(arrow_function parameter: (_) @name @parameter)
(required_parameter pattern: (this) @name type: (_) @type) @binding
(type_parameter name: (_) @name constraint: (_)? @type) @type_parameter
(type_alias_declaration "=" @at value: (_) @result)
(_ return_type: (type_annotation) @result)
(extends_clause) @base
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)

; Where a whole node is the `@name`, its pattern says which name it binds, if any.
(variable_declarator type: (_)? @type value: (_)? @value) @binding @name
(export_statement value: (_) @value) @binding @name
(assignment_expression left: (member_expression) @_left right: (_) @value
  (#match? @_left "^(module\\.)?exports\\b")) @binding @name
(public_field_definition name: [(property_identifier) (private_property_identifier)] @name
  type: (_)? @type value: (_)? @value) @binding
(property_signature name: (property_identifier) @name type: (_)? @type) @binding
(enum_body [(property_identifier) @name (enum_assignment name: (property_identifier) @name)] @binding)
; The first callback of `import("x").then` is given the module.
(call_expression function: (member_expression object: (call_expression function: (import)) @value property: (_) @_then)
  arguments: (arguments .
    [(arrow_function parameter: (_) @name @binding)
     (_ parameters: (formal_parameters . (required_parameter pattern: (_) @name) @binding))])
  (#eq? @_then "then"))
(for_in_statement left: (_) @name "of" right: (_) @iterable) @binding
(for_in_statement left: (_) @name "in") @binding
(catch_clause parameter: (_) @name @binding)
(index_signature name: (_) @name @binding)
(function_expression name: (_) @ignore)
(assignment_expression left: (member_expression object: (this)) @name right: (_) @value) @assignment
(if_statement
  condition: (parenthesized_expression (binary_expression left: (identifier) @name "instanceof" right: (_) @type))
  consequence: (_) @narrowed)

(return_statement (_) @return)
(arrow_function body: (_) @return)
(call_expression function: (_) @callee arguments: (arguments [(arrow_function) (function_expression)] @callback))

[(import_statement) (export_statement) (variable_declarator) (assignment_expression) (augmented_assignment_expression)
 (statement_block) (object_type) (call_signature) (formal_parameters)] @statement
(return_statement [(object) @statement (as_expression (object) @statement)])
(arrow_function body: (parenthesized_expression (object) @statement))
(pair value: (arrow_function) @statement)
(decorator [(identifier) (member_expression)] @call)
[(call_expression) (new_expression) (member_expression) (nested_type_identifier)
 (identifier) (type_identifier) (shorthand_property_identifier)] @reference
