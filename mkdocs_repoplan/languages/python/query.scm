; languages/captures.py explains the capture names.

(class_definition name: (identifier) @name) @definition.class
(function_definition name: (identifier) @name) @definition.function
; Decorators belong to what they decorate.
(decorated_definition (class_definition name: (identifier) @name) @definition.class) @at
(decorated_definition (function_definition name: (identifier) @name) @definition.function) @at
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type
(type_alias_statement right: (type) @result)
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(function_definition return_type: (type) @result)
(class_definition type_parameters: (type_parameter) @statement)
(function_definition type_parameters: (type_parameter) @statement)

(parameters (identifier) @name @parameter)
(lambda_parameters (identifier) @name @parameter)
(default_parameter name: (identifier) @name) @parameter
(typed_default_parameter name: (identifier) @name type: (type) @type) @parameter
(typed_parameter
  [(identifier) @name (list_splat_pattern (identifier) @name) @variadic (dictionary_splat_pattern (identifier) @name) @keywords]
  type: (type) @type) @parameter
(parameters [(list_splat_pattern (identifier) @name) @variadic (dictionary_splat_pattern (identifier) @name) @keywords] @parameter)

(lambda) @scope.function
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(block) @branch

(assignment left: (_) @name type: (_)? @type right: (_)? @value) @binding
(assignment type: (type) @_type right: (_) (#match? @_type "^([a-z_]+[.])?TypeAlias$")) @statement
(named_expression name: (identifier) @name value: (_) @value) @binding @local
(for_statement left: (_) @name right: (_) @iterable) @binding
; A comprehension's variables are bound before its first expression, which is written in front of them.
(list_comprehension (for_in_clause left: (_) @name right: (_) @iterable) @binding) @at
(set_comprehension (for_in_clause left: (_) @name right: (_) @iterable) @binding) @at
(dictionary_comprehension (for_in_clause left: (_) @name right: (_) @iterable) @binding) @at
(generator_expression (for_in_clause left: (_) @name right: (_) @iterable) @binding) @at

(return_statement (_) @return)
(yield . "yield" . (_) @yield)

[(import_statement) (import_from_statement) (global_statement) (as_pattern) (case_pattern)] @statement
(module
  (expression_statement
    [(assignment left: (identifier) @_name) (augmented_assignment left: (identifier) @_name)] @statement
    (#eq? @_name "__all__")))
; pytest's tests and fixtures.
(function_definition name: (identifier) @_name ":" @statement (#match? @_name "^test"))
(decorated_definition (decorator) @_mark (function_definition ":" @statement) (#match? @_mark "^@[a-z_.]*fixture"))
(yield) @statement
(module
  (expression_statement (assignment left: (identifier) @_name) (#eq? @_name "pytest_plugins")) @statement)
; Syntax that runs a special method.
(with_item) @statement
(for_statement "in" @statement)
(for_in_clause "in" @statement)
(comparison_operator ["in" "not in" "==" "!=" "<" "<=" ">" ">="] @statement)
; Whole, since a pattern for its operator takes time by the square of a long sum.
(binary_operator) @statement
(decorator [(identifier) (attribute)] @call)
(raise_statement . [(identifier) (attribute)] @call)
[(call) (attribute)] @reference
(primary_expression/identifier) @reference
