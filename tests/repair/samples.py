"""A sample of each op that the table of upstream passes speaks of."""

import re

T, M, V, C = "tensor<4xf32>", "memref<4xf32>", "vector<4xf32>", "complex<f32>"
T2, M2, V2 = "tensor<4x4xf32>", "memref<4x4xf32>", "vector<4x4xf32>"
IMAGE, ONE, EXTENTS = "tensor<1x4x4x1xf32>", "tensor<1xf32>", "tensor<?xindex>"
VOLUME, BATCH, MASK = "tensor<1x4x4x4x1xf32>", "tensor<1x4x4xf32>", "vector<4xi1>"
# A sample's function takes those of these arguments that the sample mentions.
ARGUMENTS = {
    "b": "i1", "i": "i32", "j": "i32", "n": "index", "k": "index", "f": "f32", "g": "f32",
    "c": C, "d": C, "t": T, "u": T, "m": M, "o": M, "v": V, "w": V, "tt": T2, "mm": M2, "vv": V2,
    "image": IMAGE, "one": ONE, "volume": VOLUME, "batch": BATCH, "mask": MASK, "s": EXTENTS,
    "e": EXTENTS, "dyn": "tensor<?xf32>", "buffer": "memref<?xf32>", "tb": "tensor<i1>",
    "ti": "tensor<1x4xi32>", "tag": "memref<1xi32>", "token": "!async.token",
    "k4": "tensor<1x1x1x1xf32>", "k5": "tensor<1x1x1x1x1xf32>",
}  # fmt: skip

SAMPLES: dict[str, str] = {}


def sample(names, body, result="", top="", into=SAMPLES):
    """`OP` in the body stands for each name in turn, and `%r` is the function's result."""
    dialect, _, ops = names.partition(".")
    used = [name for name in ARGUMENTS if re.search(rf"%{name}\b", body)]
    arguments = ", ".join(f"%{name}: {ARGUMENTS[name]}" for name in used)
    ending = f"return %r : {result}" if result else "return"
    for op in ops.split():
        text = body.replace("OP", f"{dialect}.{op}")
        function = f"func.func @sample({arguments}) -> ({result}) {{\n{text}\n{ending}\n}}"
        into[f"{dialect}.{op}"] = f"{top}\n{function}"


def shape(name, *sizes):
    values = f"dense<{list(sizes)}> : tensor<{len(sizes)}xindex>"
    return f"%{name} = tosa.const_shape {{values = {values}}} : () -> !tosa.shape<{len(sizes)}>\n"


def array(*values):
    return f"array<i64: {', '.join(map(str, values))}>"


ZERO = f'%z = "tosa.const"() {{values = dense<0.0> : {ONE}}} : () -> {ONE}\n'
STEP, PAD = f"stride = {array(1, 1)}", f"pad = {array(0, 0, 0, 0)}"
CONV = f"acc_type = f32}} : ({IMAGE}, tensor<1x1x1x1xf32>, {ONE}, {ONE}, {ONE}) -> {IMAGE}"
POOL = f"kernel = {array(1, 1)}, {STEP}, {PAD}"
sample("tosa.add sub pow maximum minimum", f"%r = OP %t, %u : ({T}, {T}) -> {T}", T)
sample("tosa.abs ceil floor exp log tanh erf sigmoid rsqrt", f"%r = OP %t : ({T}) -> {T}", T)
sample("tosa.reduce_sum reduce_max", f"%r = OP %t {{axis = 0 : i32}} : ({T}) -> {ONE}", ONE)
sample("tosa.reverse", f"%r = OP %t {{axis = 0 : i32}} : ({T}) -> {T}", T)
sample(
    "tosa.conv2d depthwise_conv2d",
    f"{ZERO}%r = OP %image, %k4, %one, %z, %z {{dilation = {array(1, 1)}, {STEP}, {PAD}, {CONV}",
    IMAGE,
)
sample(
    "tosa.transpose_conv2d",
    f"{ZERO}%r = OP %image, %k4, %one, %z, %z {{{STEP}, out_{PAD}, {CONV}",
    IMAGE,
)
sample(
    "tosa.conv3d",
    f"""{ZERO}%r = OP %volume, %k5, %one, %z, %z {{acc_type = f32, dilation = {array(1, 1, 1)},
    stride = {array(1, 1, 1)}, pad = {array(*[0] * 6)}}}
    : ({VOLUME}, tensor<1x1x1x1x1xf32>, {ONE}, {ONE}, {ONE}) -> {VOLUME}""",
    VOLUME,
)
sample(
    "tosa.matmul",
    f"{ZERO}%r = OP %batch, %batch, %z, %z : ({BATCH}, {BATCH}, {ONE}, {ONE}) -> {BATCH}",
    BATCH,
)
sample("tosa.max_pool2d", f"%r = OP %image {{{POOL}}} : ({IMAGE}) -> {IMAGE}", IMAGE)
sample(
    "tosa.avg_pool2d",
    f"{ZERO}%r = OP %image, %z, %z {{{POOL}, acc_type = f32}} : ({IMAGE}, {ONE}, {ONE}) -> {IMAGE}",
    IMAGE,
)
sample("tosa.transpose", f"%r = OP %tt {{perms = array<i32: 1, 0>}} : ({T2}) -> {T2}", T2)
sample(
    "tosa.concat",
    f"%r = OP %t, %u {{axis = 0 : i32}} : ({T}, {T}) -> tensor<8xf32>",
    "tensor<8xf32>",
)
sample(
    "tosa.pad",
    f"{ZERO}{shape('p', 1, 2)}%r = OP %one, %p, %z : ({ONE}, !tosa.shape<2>, {ONE}) -> {T}",
    T,
)
sample(
    "tosa.reshape const_shape",
    f"{shape('p', 4, 4)}%r = tosa.reshape %batch, %p : ({BATCH}, !tosa.shape<2>) -> {T2}",
    T2,
)
sample(
    "tosa.slice",
    f"{shape('p', 1)}%r = OP %t, %p, %p : ({T}, !tosa.shape<1>, !tosa.shape<1>) -> {ONE}",
    ONE,
)
sample("tosa.const", f'%r = "OP"() {{values = dense<1.0> : {T}}} : () -> {T}', T)
sample(
    "tosa.apply_scale",
    """%p = arith.constant 4 : i8
    %r = OP %i, %j, %p {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32""",
    "i32",
)
sample(
    "tosa.cond_if yield",
    f"""%r = "tosa.cond_if"(%tb) ({{ tosa.yield %t : {T} }}, {{ tosa.yield %u : {T} }})
    : (tensor<i1>) -> {T}""",
    T,
)
sample(
    "tosa.while_loop",
    f"""%r = "OP"(%t) ({{ ^a(%x: {T}): tosa.yield %tb : tensor<i1> }},
    {{ ^b(%y: {T}): tosa.yield %y : {T} }}) : ({T}) -> {T}""",
    T,
)
sample(
    "tosa.scatter",
    f"%r = OP %batch, %ti, %batch : ({BATCH}, tensor<1x4xi32>, {BATCH}) -> {BATCH}",
    BATCH,
)
sample("tosa.gather", f"%r = OP %batch, %ti : ({BATCH}, tensor<1x4xi32>) -> {BATCH}", BATCH)
sample(
    "tosa.custom",
    f"""%r = OP %t {{operator_name = "a", domain_name = "b", implementation_attrs = ""}}
    : ({T}) -> {T}""",
    T,
)

WITNESS = "!shape.witness"
sample("shape.shape_of", "%r = OP %dyn : tensor<?xf32> -> tensor<1xindex>", "tensor<1xindex>")
sample("shape.rank num_elements", f"%r = OP %s : {EXTENTS} -> index", "index")
sample("shape.broadcast", f"%r = OP %s, %e : {EXTENTS}, {EXTENTS} -> {EXTENTS}", EXTENTS)
sample("shape.cstr_broadcastable cstr_eq", f"%r = OP %s, %e : {EXTENTS}, {EXTENTS}", WITNESS)
sample("shape.cstr_require", '%r = OP %b, "why"', WITNESS)
sample(
    "shape.assuming assuming_yield assuming_all const_witness",
    """%p = shape.const_witness true
    %q = shape.assuming_all %p, %p
    %r = shape.assuming %q -> f32 { shape.assuming_yield %f : f32 }""",
    "f32",
)

sample("tensor.empty", f"%r = OP() : {T}", T)
sample("tensor.extract", f"%r = OP %t[%n] : {T}", "f32")
sample("tensor.insert", f"%r = OP %f into %t[%n] : {T}", T)
sample("tensor.extract_slice", f"%r = OP %t[%n] [1] [1] : {T} to {ONE}", ONE)
sample("tensor.concat", f"%r = OP dim(0) %t, %u : ({T}, {T}) -> tensor<8xf32>", "tensor<8xf32>")
sample(
    "tensor.pad",
    f"%r = OP %one low[1] high[2] {{ ^a(%x: index): tensor.yield %f : f32 }} : {ONE} to {T}",
    T,
)
sample(
    "tensor.gather",
    f"""%x = tensor.splat %n : tensor<4x1xindex>
    %r = OP %t[%x] gather_dims([0]) : ({T}, tensor<4x1xindex>) -> {T}""",
    T,
)
sample(
    "tensor.scatter",
    f"""%x = tensor.splat %n : tensor<4x1xindex>
    %r = OP %u into %t[%x] scatter_dims([0]) unique : ({T}, {T}, tensor<4x1xindex>) -> {T}""",
    T,
)

sample("bufferization.alloc_tensor", f"%r = OP() : {T}", T)
sample("bufferization.to_buffer", f"%r = OP %t read_only : {T} to {M}", M)
sample("bufferization.to_tensor", f"%r = OP %m restrict : {M} to {T}", T)
sample("bufferization.clone", f"%r = OP %m : {M} to {M}", M)
sample("bufferization.dealloc", f"OP (%m : {M}) if (%b)")

STATE = f"ml_program.global private mutable @state(dense<0.0> : {T}) : {T}"
sample("ml_program.global_load", f"%r = OP @state : {T}", T, top=STATE)
sample("ml_program.global global_store", f"ml_program.global_store @state = %t : {T}", top=STATE)

sample("linalg.fill", f"OP ins(%f : f32) outs(%m : {M})")
sample("linalg.copy exp", f"OP ins(%o : {M}) outs(%m : {M})")
sample("linalg.matmul add", f"OP ins(%mm, %mm : {M2}, {M2}) outs(%mm : {M2})")
sample("linalg.softmax", f"OP dimension(0) ins(%o : {M}) outs(%m : {M})")
TILES = "inner_dims_pos = [0] inner_tiles = [4]"
sample(
    "linalg.pack",
    f"""%x = tensor.empty() : tensor<1x4xf32>
    %r = OP %t {TILES} into %x : {T} -> tensor<1x4xf32>""",
    "tensor<1x4xf32>",
)
sample(
    "linalg.unpack",
    f"%x = tensor.splat %f : tensor<1x4xf32>\n%r = OP %x {TILES} into %t : tensor<1x4xf32> -> {T}",
    T,
)

sample("affine.apply min max", "%r = OP affine_map<(x) -> (x * 2)>(%n)", "index")
sample("affine.for store", f"affine.for %x = 0 to 4 {{ affine.store %f, %m[%x] : {M} }}")
sample("affine.delinearize_index", "%r, %q = OP %n into (4, 4) : index, index", "index")
sample("affine.linearize_index", "%r = OP [%n, %k] by (4, 4) : index", "index")

sample(
    "scf.if yield",
    "%r = scf.if %b -> f32 { scf.yield %f : f32 } else { scf.yield %g : f32 }",
    "f32",
)
sample(
    "scf.for",
    "%r = OP %x = %n to %k step %k iter_args(%a = %f) -> f32 { scf.yield %g : f32 }",
    "f32",
)
sample(
    "scf.forall forall.in_parallel", f"scf.forall (%x) in (4) {{ memref.store %f, %m[%x] : {M} }}"
)
sample(
    "scf.parallel reduce",
    f"scf.parallel (%x) = (%n) to (%k) step (%k) {{ memref.store %f, %m[%x] : {M} }}",
)
sample(
    "scf.reduce.return",
    """%r = scf.parallel (%x) = (%n) to (%k) step (%k) init (%f) -> f32 {
    scf.reduce(%g : f32) { ^a(%p: f32, %q: f32): OP %p : f32 } }""",
    "f32",
)
sample("cf.br cond_br", "cf.cond_br %b, ^x, ^y\n^x: cf.br ^y\n^y:")
sample("cf.assert", 'OP %b, "why"')
sample("cf.switch", "OP %i : i32, [default: ^x, 1: ^y]\n^x: cf.br ^y\n^y:")
sample("func.func return call", "%r = func.call @sample(%f) : (f32) -> f32", "f32")
sample("ub.poison", "%r = OP : f32", "f32")
sample("index.add mul ceildivs maxs", "%r = OP %n, %k", "index")
sample("arith.constant", "%r = OP 1 : i32", "i32")
sample("arith.addi muli divsi maxsi ceildivsi ceildivui floordivsi", "%r = OP %i, %j : i32", "i32")
sample("arith.addf divf remf maximumf minnumf", "%r = OP %f, %g : f32", "f32")
sample(
    "builtin.unrealized_conversion_cast",
    "%x = OP %n : index to i64\n%r = OP %x : i64 to index",
    "index",
)

sample(
    "math.absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor"
    " log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc",
    "%r = OP %f : f32",
    "f32",
)
sample("math.atan2 copysign powf", "%r = OP %f, %g : f32", "f32")
sample("math.absi ctlz ctpop cttz", "%r = OP %i : i32", "i32")
sample("math.isfinite isinf isnan isnormal", "%r = OP %f : f32", "i1")
sample("math.fma", "%r = OP %f, %g, %g : f32", "f32")
sample("math.fpowi", "%r = OP %f, %i : f32, i32", "f32")
sample("math.ipowi", "%r = OP %i, %j : i32", "i32")
sample("math.clampf", "%r = OP %f to [%g, %g] : f32", "f32")
sample("math.sincos", "%r, %q = OP %f : f32", "f32")

sample(
    "complex.conj cos exp expm1 log log1p neg rsqrt sign sin sqrt tan tanh", f"%r = OP %c : {C}", C
)
sample("complex.add sub mul div pow atan2", f"%r = OP %c, %d : {C}", C)
sample("complex.abs angle re im", f"%r = OP %c : {C}", "f32")
sample("complex.eq neq", f"%r = OP %c, %d : {C}", "i1")
sample("complex.create", f"%r = OP %f, %g : {C}", C)
sample("complex.constant", f"%r = OP [1.0 : f32, 2.0 : f32] : {C}", C)
sample("complex.bitcast", f"%r = OP %c : {C} to i64", "i64")

LOAD = "\n%r = memref.load %x"
WINDOW = "memref<2xf32, strided<[1], offset: ?>>"
sample("memref.load", f"%r = OP %m[%n] : {M}", "f32")
sample("memref.store", f"OP %f, %m[%n] : {M}")
sample("memref.alloc alloca", f"%r = OP() : {M}", M)
sample("memref.copy", f"OP %m, %o : {M} to {M}")
sample("memref.dim", "%r = OP %buffer, %n : memref<?xf32>", "index")
sample("memref.realloc", f"%r = OP %m : {M} to memref<8xf32>", "memref<8xf32>")
sample("memref.subview", f"%x = OP %m[%n] [2] [1] : {M} to {WINDOW}{LOAD}[%k] : {WINDOW}", "f32")
sample(
    "memref.collapse_shape",
    f"%x = OP %mm [[0, 1]] : {M2} into memref<16xf32>{LOAD}[%n] : memref<16xf32>",
    "f32",
)
sample(
    "memref.expand_shape",
    f"""%x = OP %m [[0, 1]] output_shape [2, 2] : {M} into memref<2x2xf32>
    {LOAD}[%n, %k] : memref<2x2xf32>""",
    "f32",
)
sample("memref.dma_start", f"OP %m[%n], %o[%n], %k, %tag[%n] : {M}, {M}, memref<1xi32>")
sample("memref.dma_wait", "OP %tag[%n], %k : memref<1xi32>")

sample("vector.broadcast", f"%r = OP %f : f32 to {V}", V)
sample("vector.fma", f"%r = OP %v, %w, %w : {V}", V)
sample("vector.extract", f"%r = OP %v[1] : f32 from {V}", "f32")
sample("vector.reduction", f"%r = OP <add>, %v : {V} into f32", "f32")
sample("vector.transpose", f"%r = OP %vv, [1, 0] : {V2} to {V2}", V2)
sample("vector.outerproduct", f"%r = OP %v, %w : {V}, {V}", V2)
sample("vector.create_mask", f"%r = OP %n : {MASK}", MASK)
sample("vector.multi_reduction", f"%r = OP <add>, %vv, %v [1] : {V2} to {V}", V)
sample("vector.transfer_read", f"%r = OP %mm[%n, %k], %f : {M2}, {V2}", V2)
sample("vector.transfer_write", f"OP %vv, %mm[%n, %k] : {V2}, {M2}")
sample("vector.print", f"OP %v : {V}")
sample(
    "vector.mask yield",
    f"%r = vector.mask %mask {{ vector.transfer_read %m[%n], %f : {M}, {V} }} : {MASK} -> {V}",
    V,
)
sample(
    "vector.scan",
    f"%r, %q = OP <add>, %vv, %v {{inclusive = true, reduction_dim = 0}} : {V2}, {V}",
    V2,
)

sample(
    "async.execute yield await", "%x = async.execute { async.yield }\nasync.await %x : !async.token"
)
sample(
    "async.create_group add_to_group await_all",
    """%x = async.create_group %n : !async.group
    %y = async.add_to_group %token, %x : !async.token
    async.await_all %x""",
)
sample(
    "async.func call return",
    "%x = async.call @task() : () -> !async.token",
    top="async.func @task() -> !async.token { return }",
)
sample("async.runtime.await", "OP %token : !async.token")

WAIT = "%x = gpu.wait async\n"
sample(
    "gpu.launch terminator",
    """gpu.launch blocks(%x, %y, %z) in (%p = %n, %q = %n, %l = %n)
    threads(%tx, %ty, %tz) in (%px = %k, %py = %k, %pz = %k) { gpu.terminator }""",
)
sample("gpu.wait alloc", f"{WAIT}%r, %y = gpu.alloc async [%x] () : {M}", M)
sample("gpu.dealloc", f"{WAIT}%y = OP async [%x] %m : {M}")
sample("gpu.memcpy", f"{WAIT}%y = OP async [%x] %m, %o : {M}, {M}")
sample("gpu.memset", f"{WAIT}%y = OP async [%x] %m, %f : {M}, f32")
sample(
    "gpu.host_register host_unregister",
    f"%x = memref.cast %m : {M} to memref<*xf32>\nOP %x : memref<*xf32>",
)
sample("gpu.set_default_device", "OP %i")
KERNEL = """gpu.module @device { gpu.func @kernel() kernel
  attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
    %x = gpu.thread_id x
    gpu.barrier
    gpu.return } }"""
sample("gpu.func return thread_id barrier", "", top=KERNEL)
sample(
    "gpu.launch_func",
    "OP @device::@kernel blocks in (%n, %n, %n) threads in (%k, %k, %k)",
    top=KERNEL,
)
sample("nvgpu.device_async_create_group", "%x = OP")
sample(
    "omp.loop_nest",
    "omp.wsloop { omp.loop_nest (%x) : index = (%n) to (%k) step (%k) { omp.yield } }",
)
sample("spirv.IAdd", "%r = OP %i, %j : i32", "i32")

ON_TENSORS: dict[str, str] = {}
for names, body in {
    "arith.addf": f"%r = OP %t, %u : {T}",
    "arith.constant": f"%r = OP dense<1.0> : {T}",
    "math.exp": f"%r = OP %t : {T}",
    "linalg.fill": f"%r = OP ins(%f : f32) outs(%t : {T}) -> {T}",
    "vector.transfer_write": f"%r = OP %v, %t[%n] : {V}, {T}",
    "scf.if": f"%r = OP %b -> {T} {{ scf.yield %t : {T} }} else {{ scf.yield %u : {T} }}",
    "cf.br": f"OP ^x(%t : {T})\n^x(%r: {T}):",
    "func.func return": f"%r = tensor.insert %f into %t[%n] : {T}",
}.items():
    sample(names, body, T, into=ON_TENSORS)
