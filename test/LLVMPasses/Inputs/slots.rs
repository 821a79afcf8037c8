// Folds whose partial results rustc leaves on the stack.
#![crate_type = "cdylib"]

#[derive(Clone, Copy)]
enum Reading {
    Missing,
    Single { value: f64, index: usize },
    Spread { low: f64, high: f64, count: u32 },
}

fn key(reading: &Reading) -> f64 {
    match *reading {
        Reading::Missing => -1.0,
        Reading::Single { value, .. } => value,
        Reading::Spread { low, high, .. } => high - low,
    }
}

#[no_mangle]
pub unsafe extern "C" fn rust_enum(out: *mut f64, data: *const f64, n: usize) {
    let mut best = Reading::Missing;
    for (index, &value) in std::slice::from_raw_parts(data, n).iter().enumerate() {
        let next = if index % 2 == 0 {
            Reading::Single { value, index }
        } else {
            Reading::Spread { low: -value, high: value, count: index as u32 }
        };
        best = *if key(&next) > key(&best) { &next } else { &best };
    }
    *out = key(&best)
        + match best {
            Reading::Missing => 0.0,
            Reading::Single { index, .. } => index as f64,
            Reading::Spread { count, .. } => count as f64,
        };
}

#[no_mangle]
pub unsafe extern "C" fn rust_mutable_choice(out: *mut f64, data: *const f64, n: usize) {
    let (mut low, mut high) = ((0.0, 0.0, 0u64), (0.0, 0.0, 0u64));
    for &value in std::slice::from_raw_parts(data, n) {
        let own = if value < 0.5 { &mut low } else { &mut high };
        *own = (own.0 + value, own.1 + value * value, own.2 + 1);
    }
    *out = low.0 + low.1 * low.2 as f64 - high.0 * high.2 as f64 + high.1;
}
