use std::array::from_fn;

use super::{COUNTERS, Lanes, Sliced, Slices, Window};
use crate::for_each_kernel;

fn lanes<V: Lanes>(v: V, vector: V::Vector) -> Vec<u32> {
    let mut lanes = vec![0; V::WIDTH];
    v.store(vector, &mut lanes);
    lanes
}

#[test]
fn compress_keeps_the_named_lanes_in_order() {
    let numbers: [u32; 16] = from_fn(|i| 0x0102_0304 * (i as u32 + 1));
    for_each_kernel!(kernel, v => {
        let width = lanes(v, v.splat(0)).len();
        for keep in 0..1 << width {
            let kept = |i: usize| keep >> i & 1 == 1;
            let expected: Vec<u32> = (0..width).filter(|&i| kept(i)).map(|i| numbers[i]).collect();
            let compressed = lanes(v, v.compress(v.load(&numbers), keep));
            assert_eq!(compressed[..expected.len()], expected, "{kernel}");
            let selected = lanes(v, v.select(v.load(&numbers), v.selection(keep)));
            assert_eq!(selected[..expected.len()], expected, "{kernel}");
            let sparse: [u32; 16] = from_fn(|i| if kept(i) { 1 << (2 * i + 1) } else { 0 });
            assert_eq!(v.nonzero_lanes(v.load(&sparse)), keep, "{kernel}");
            assert_eq!(v.zero_lanes(v.load(&sparse)), keep ^ ((1 << width) - 1), "{kernel}");
        }
    });
}

/// One cell's worth of the counting loop on random input, and the same in plain arithmetic.
fn random_cell<V: Slices>(v: V, random: &mut fastrand::Rng) -> (V::Totals, [u16; COUNTERS]) {
    let masks: [[u32; 16]; 2] = from_fn(|_| from_fn(|_| random.u32(..) & random.u32(..)));
    let places: [[u8; 2]; COUNTERS] = from_fn(|_| from_fn(|_| random.u8(..16)));
    let starts: [[usize; 2]; 2] = from_fn(|_| from_fn(|_| random.usize(..=16)));
    let on = random.u32(..) | random.u32(..);

    let mut sliced = Sliced::blank(v.clear_bits::<false>(v.splat(0)));
    sliced.planes = [
        v.clear_bits::<false>(v.load(&masks[0])),
        v.clear_bits::<true>(v.load(&masks[1].map(u32::reverse_bits))),
    ];
    let [a, b] = starts.map(|starts| {
        v.pick(&sliced, &starts.map(|it| Window::starting_at(it as isize)), v.picks(places))
    });
    let counts = v.count_common(a, v.swap(b));
    let totals = v.accumulate(v.zero_totals(), v.add_counts(counts, counts), v.switches(on));

    let clear = |lane: usize, column: usize, place: u8| {
        (0..2).all(|k| masks[k][lane] >> (starts[column][k] + usize::from(place)) & 1 == 0)
    };
    let both = |i, j| (0..V::WIDTH).filter(|&lane| clear(lane, 0, i) && clear(lane, 1, j)).count();
    let expected = |counter: usize| {
        let ([i, j], is_on) = (places[counter], |word| on as usize >> (2 * counter + word) & 1);
        2 * (both(i, j) * is_on(0) + both(j, i) * is_on(1)) as u16
    };
    (totals, from_fn(expected))
}

#[test]
fn sliced_counts_equal_plain_counts() {
    for_each_kernel!(kernel, v => {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let cells: [_; COUNTERS] = from_fn(|_| random_cell(v, &mut random));
            let expected = from_fn(|counter| cells.map(|(_, expected)| expected[counter]));
            assert_eq!(v.transpose(&cells.map(|(totals, _)| totals)), expected, "{kernel}");
        }
    });
}

#[test]
fn totals_saturate_and_never_wrap() {
    for_each_kernel!(kernel, v => {
        let all_clear = Sliced::blank(v.clear_bits::<false>(v.splat(0)));
        let words = v.pick(&all_clear, &[Window::starting_at(0); 2], v.picks([[0, 1]; COUNTERS]));
        let (mut totals, step) = (v.zero_totals(), 2 * lanes(v, v.splat(0)).len());
        for steps in 1..=5000 {
            totals = v.accumulate(totals, v.count_common(words, words), v.switches(u32::MAX));
            let expected = u16::try_from(steps * step).unwrap_or(u16::MAX);
            assert_eq!(v.transpose(&[totals; COUNTERS])[7][9], expected, "{kernel}");
        }
    });
}
