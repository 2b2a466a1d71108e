; languages/captures.py explains the capture names.

(class name: (_) @name) @definition.class
[(module) (block) (do_block) (method) (singleton_method) (return)] @expand
(method name: (_) @name) @definition.function
(singleton_method object: [(self) (constant)] name: (_) @name) @definition.function
(superclass) @statement
(call !receiver
  method: (identifier) @_name
  (#match? @_name "^(require|require_relative|load|autoload|include|extend|prepend|attr_.*|private.*)$")) @statement

(lambda) @scope.function
[(then) (else) (do) (if_modifier) (unless_modifier)] @branch
[(method_parameters) (block_parameters) (lambda_parameters) (exception_variable) (in_clause)] @statement
(assignment left: (constant) @name right: (_) @value) @binding
(assignment left: [(identifier) (left_assignment_list)] @name right: (_) @value) @binding @local
(operator_assignment left: (identifier) @name) @binding @local
(for pattern: (_) @name) @binding @local
(assignment left: (instance_variable) @name right: (_) @value) @assignment
(operator_assignment left: (instance_variable) @name operator: "||=" right: (_) @value) @assignment

(setter (identifier) @ignore)
[(alias) (undef)] @statement
[(call) (identifier) (constant) (scope_resolution) (instance_variable) (super)] @reference
