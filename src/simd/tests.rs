//! Every set of instructions does what a loop over bytes does.

use std::array::from_fn;

use bytemuck::cast;

use super::{Instructions, LanePair, Simd};

#[inline(always)]
fn check<S: Simd>(simd: S, random: &mut fastrand::Rng) {
    let mut bytes = |below: u16| -> [u8; 32] { from_fn(|_| random.u16(..below) as u8) };
    let a = bytes(256);
    let b = bytes(256);
    let picks = bytes(16);
    let small = bytes(32);
    let wide = bytes(96);
    let masks = bytes(8).map(|bit| 1u8 << bit);
    let table = [a, b, a].concat().repeat(3);
    let load = |bytes: [u8; 32]| simd.load(&cast::<_, LanePair>(bytes));
    let stored = |vector| cast::<_, [u8; 32]>(simd.store(vector));
    let bits =
        |is_set: &dyn Fn(usize) -> bool| (0..32).map(|at| u32::from(is_set(at)) << at).sum::<u32>();

    assert_eq!(stored(simd.without(load(a), load(b))), from_fn(|at| a[at] & !b[at]));
    assert_eq!(simd.count(load(a)), a.iter().map(|byte| byte.count_ones()).sum::<u32>());
    assert!(simd.is_zero(simd.xor(load(a), load(a))) && !simd.is_zero(load(masks)));
    assert_eq!(
        stored(simd.pick_in_lanes(load(a), load(picks))),
        from_fn(|at| a[at / 16 * 16 + usize::from(picks[at])])
    );
    assert_eq!(
        stored(simd.translate(&table, 6, load(wide))),
        wide.map(|pick| table[usize::from(pick)])
    );
    assert_eq!(stored(simd.translate(&table, 16, load(b))), b.map(|pick| table[usize::from(pick)]));
    assert_eq!(simd.lower_bits(load(small), load(wide)), bits(&|at| small[at] < wide[at]));
    assert_eq!(simd.test_bits(load(a), load(masks)), bits(&|at| a[at] & masks[at] != 0));
    assert_eq!(
        simd.set_of_eight(load(small)),
        bits(&|member| small[..8].contains(&(member as u8)))
    );
    assert_eq!(
        stored(simd.swap_bits::<4>(load(a), simd.splat(0x0f))),
        a.map(|byte| byte.rotate_left(4))
    );
    assert_eq!(
        stored(simd.append_bit(load(b), load(a), load(masks))),
        from_fn(|at| b[at] << 1 | u8::from(a[at] & masks[at] != 0))
    );
}

#[test]
fn each_operation_agrees_with_a_loop_over_bytes() {
    let random = &mut fastrand::Rng::with_seed(1);
    for instructions in [Instructions::best(), Instructions::Portable] {
        for _ in 0..200 {
            with_simd!(instructions, |simd| check(simd, random));
        }
    }
}
