!pair = !shop.pair<i32, "left, right">
func.func @order(%p: !pair, %n: index) -> (i64, index) {
  %parts:2 = builtin.unrealized_conversion_cast %p : !pair to i32, i32
  %whole = builtin.unrealized_conversion_cast %parts#0, %parts#1 : i32, i32 to !pair
  %nothing = builtin.unrealized_conversion_cast to !shop.token
  %f = builtin.unrealized_conversion_cast %n : index to (i32) -> i64 {shop.tag = "a to b"}
  %r = "shop.queue"(%whole, %nothing, %f) ({
  ^bb0(%item: index):
    %used = "shop.weigh"(%below) : (index) -> i64
    %below = arith.addi %item, %n : index
    "shop.done"(%used) : (i64) -> ()
  }, {
  }) {shop.note = {depth = 2, names = ["%a", "}"]}} : (!pair, !shop.token, (i32) -> i64) -> i64
  return %r, %n : i64, index
}
