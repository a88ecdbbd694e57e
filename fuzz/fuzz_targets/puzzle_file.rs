#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| properties::puzzle_file_reader(bytes));
