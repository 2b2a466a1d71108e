; languages/captures.py explains the capture names.

(mod_item name: (_) @name body: (_)) @definition.module
(struct_item name: (_) @name) @definition.class
(union_item name: (_) @name) @definition.class
(enum_item name: (_) @name) @definition.enum
(trait_item name: (_) @name) @definition.interface
(type_item name: (_) @name) @definition.type
(associated_type name: (_) @name) @definition.type
(function_item name: (identifier) @name) @definition.function
(function_signature_item name: (identifier) @name) @definition.function
(macro_definition name: (_) @name ["{" "(" "["] @body) @definition.function
(enum_variant name: (_) @name body: (field_declaration_list)) @definition.class
(field_declaration name: (_) @name type: (_) @type) @binding
(const_item name: (identifier) @name type: (_) @type (#not-eq? @name "_")) @binding
(static_item name: (identifier) @name type: (_) @type) @binding

(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(struct_item body: (ordered_field_declaration_list) @base)
(type_item type: (_) @result)
(associated_type bounds: (_) @result)
(function_item return_type: (_) @result)
(function_signature_item return_type: (_) @result)

(function_item (parameters (parameter pattern: (_) @name type: (_) @type) @parameter) (#not-eq? @name "self"))
(function_signature_item (parameters (parameter pattern: (_) @name type: (_) @type) @parameter) (#not-eq? @name "self"))
(closure_parameters (parameter pattern: _ @name type: (_) @type) @parameter)
(closure_parameters
  ["_" (identifier) (mut_pattern) (ref_pattern) (reference_pattern) (tuple_pattern) (tuple_struct_pattern)
   (struct_pattern) (slice_pattern)] @name @parameter)
(call_expression function: (_) @callee arguments: (arguments (closure_expression) @callback))

(closure_expression) @scope.function
[(block) (if_expression) (while_expression) (for_expression) (match_arm)] @scope
[(use_declaration) (extern_crate_declaration) (mod_item) (macro_definition) (impl_item) (function_item)
 (function_signature_item) (struct_item) (enum_item) (trait_item) (type_item) (enum_variant)
 (let_declaration) (let_condition) (for_expression) (match_arm)] @statement

; These macros' arguments look like code but never run here.
(macro_invocation
  macro: (_) @_macro
  (token_tree (_)) @embedded
  (#not-match? @_macro "(quote(_spanned)?|stringify|cfg|parse_quote)$"))

(lifetime (identifier) @ignore)
(label (identifier) @ignore)
(attribute (identifier) @ignore)
(macro_invocation macro: (identifier) @ignore)
[(_expression/identifier) (_pattern/identifier) (shorthand_field_initializer) (type_identifier) (scoped_identifier)
 (scoped_type_identifier) (field_expression) (call_expression) (struct_expression) (macro_invocation)] @reference
