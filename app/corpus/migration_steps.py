"""How the facts have changed. Each step leads from one version to the next, and lists the new or changed facts.

A query gives `_key`, which tells the files apart, and the fact's columns by name. `{name}` is a fact before the step.
None says that the earlier rows would mislead, and that nothing can be derived in their place.
"""

from warplog.ir.llvm import callees
from warplog.ir.spirv.opcodes import opcode_name

# An alloca with a count held its element, and now holds an array: of length 0 if the count is no constant.
# So it needs an operation and a type of its own.
_WITH_ARRAYS = """
    with counted as (
        select _key, instruction, operation as old, type as element, align, greatest(coalesce(literal, 0), 0) as length
        from {operation} join {operation_subject} using (_key, operation)
        join {instruction_operation} using (_key, operation) join {operand} using (_key, instruction)
        left join {integer_constant} using (_key, value)
        where mnemonic = 'alloca' and literal is distinct from 1
    ), named as (
        select counted.*, '[' || length || ' x ' || name || ']' as name
        from counted join {type_name} t on t._key = counted._key and t.type = element
    ), arrays as (
        select named.*,
            last_operation + dense_rank() over (partition by _key order by old, length) as new,
            coalesce(type, last_type + dense_rank() over (partition by _key order by name)) as array_type
        from named left join {type_name} using (_key, name)
        join (select _key, max(operation) as last_operation from {operation} group by _key) using (_key)
        join (select _key, max(type) as last_type from {type_name} group by _key) using (_key)
    )
"""

_FROM_1: dict[str, str | None] = {
    "format_property": """
        select _key, unnest(case format
            when 'llvm' then ['ssa', 'names_processor', 'byte_addressing']
            when 'spirv' then ['ssa', 'declares_structure', 'promotes_variables']
        end) as property from {module_format}
    """,
    "variable_initializer": "from {spirv_initializer}",
    "unknown_declaration": "from {spirv_unknown}",
    "instruction_operation": _WITH_ARRAYS
    + """select _key, instruction, coalesce(new, operation) as operation
        from {instruction_operation} left join arrays using (_key, instruction)""",
    "operation": _WITH_ARRAYS
    + """from {operation} union
        select o._key, new, opcode, mnemonic, signature from arrays a join {operation} o
        on a._key = o._key and old = operation""",
    "operation_effect": _WITH_ARRAYS + "from {operation_effect} union select _key, new, 'allocates' from arrays",
    "operation_subject": _WITH_ARRAYS
    + "from {operation_subject} union select _key, new, array_type, align from arrays",
    "type_name": _WITH_ARRAYS + "from {type_name} union select _key, array_type, name from arrays",
    "type_kind": _WITH_ARRAYS + "from {type_kind} union select _key, array_type, 'array', 0 from arrays",
    "type_element": _WITH_ARRAYS
    + """select _key, type, element, if(length = 2147483647, -1, length) as length from {type_element} union
        select _key, array_type, element, length from arrays""",
    # Like a length, an offset was cut to 32 bits. -1 is unknown.
    "type_field": 'select * replace (if("offset" = 2147483647, -1, "offset") as "offset") from {type_field}',
    # A constant of over 32 bits had no row. LLVM's are named by their digits; SPIR-V's stay unknown.
    "integer_constant": """
        from {integer_constant} union
        select _key, value, try_cast(name as bigint) as literal
        from {value_name} join {value_type} using (_key, value) join {type_kind} using (_key, type)
        where kind = 'int' and bits > 32 and regexp_full_match(name, '-?[0-9]+') and literal is not null
    """,
    "type_size": _WITH_ARRAYS
    + """from {type_size} union
        select s._key, array_type, bytes::bigint * length, s.align from arrays a join {type_size} s
        on a._key = s._key and element = type where length > 0""",
    "operation_trait": r"""
        from {operation_trait} union
        select _key, operation, 'borrows' from {operation_callee}
        where regexp_matches(name, '^llvm\.(lifetime|memcpy|memmove|memset|prefetch)\.')
            or regexp_matches(name, '^OpenCL\.std\.(vstore|prefetch)') union
        select _key, operation, 'returns_twice' from {operation_callee}
        where regexp_full_match(name, '_*(sig)?setjmp|llvm\.eh\.sjlj\.setjmp') union
        select _key, operation, 'relaxed'
        from {operation} join {instruction_operation} using (_key, operation) join {def} using (_key, instruction)
        anti join (from {decoration} where decoration = 'NoContraction') using (_key, value)
        where mnemonic like 'Op%' and opcode in ('fadd', 'fsub', 'fmul', 'fdiv') union
        select _key, operation, 'relaxed'
        from {instruction_operation} join {def} using (_key, instruction) join {decoration} using (_key, value)
        where decoration in ('FPFastMathMode', 'RelaxedPrecision')
    """,
    # `@0` and `@"0"` were both `0`. Nothing says which was which, so calls of either count as calls of the unknown.
    "function_name": """
        select _key, function,
            if(count(*) over same > 1, name || '#' || row_number() over (same order by function), name) as name
        from {function_name} window same as (partition by _key, name)
    """,
    # Only the name of a variable was stored, and not its size.
    "shared_variable": """
        select _key, function, regexp_extract(name, '@("[^"]*"|[-\\w$.]+)') as name, -1 as bytes
        from {value_name} join {value_kind} using (_key, value) join {value_type} using (_key, value)
        left join {pointer_space} using (_key, type) join {operand} using (_key, value)
        join {instruction_block} using (_key, instruction) join {block_function} using (_key, block)
        semi join (from {module_format} where format = 'llvm') using (_key)
        where kind = 'global' and space = 'shared' or kind = 'constant' and contains(name, 'addrspace(3) @')
    """,
    # No launch was ever read or given.
    "group_size": "select _key, function, 0 as x, 0 as y, 0 as z from {function_name} where false",
    "group_count": "select _key, function, 0 as x, 0 as y, 0 as z from {function_name} where false",
    "dynamic_shared": "select _key, function, 0 as bytes from {function_name} where false",
    # No compiler was ever run.
    "allocation": "select _key, function, name as resource, 0 as amount from {function_name} where false",
    "allocation_source": "select _key, function, name as source from {function_name} where false",
    "compiler_report": "select _key, function, name as figure, 0 as amount from {function_name} where false",
    "allocation_problem": "select _key, function, name as reason from {function_name} where false",
    # Neither a Triton build nor a directory was ever read.
    "build_setting": "select _key, format as name, format as value from {module_format} where false",
    "source_file": "select _key, source, '' as directory, '' as checksum from {source_line} where false",
}

# Addresses, accesses and the other details of operations and constants cannot be derived, so they stay unknown.
_FROM_2: dict[str, str | None] = {
    # OpenCL reserves the names of its library, even where a module defines them. Only clang's twin of a kernel shows
    # that a stored module was OpenCL.
    "operation_name": """
        from (
            select o._key, operation, named_opcode(
                format, mnemonic, coalesce(c.name, ''), f.name is not null and o._key not in (
                    select _key from {function_name} where starts_with(name, '__clang_ocl_kern_imp_')
                )
            ) as opcode
            from {operation} o join {module_format} using (_key) left join {operation_callee} c using (_key, operation)
            left join {function_name} f on f._key = o._key and f.name = c.name
            where o.opcode in ('call', 'other')
        ) where opcode != ''
    """,
}


def named_opcode(format: str, mnemonic: str, callee: str, may_be_own: bool) -> str:
    """Queries may call this. It is empty for an operation with no name of its own."""
    if format == "spirv" and mnemonic != "OpFunctionCall":
        return opcode_name(callee or mnemonic.removeprefix("Op")) or ""
    is_library = format != "mir" and (not may_be_own or callee.startswith("__"))
    return known.opcode if is_library and (known := callees.find(callee)) else ""


STEPS = [_FROM_1, _FROM_2]
