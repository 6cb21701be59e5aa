// A notebook that loses a page of 1,000 bytes each time that it is opened.
use std::collections::HashMap;
use std::ffi::c_char;

extern "C" {
    fn emheap_linked_mark(label: *const c_char);
}

struct Notebook<T> {
    recent: HashMap<u32, Vec<T>>,
}

impl<T: Default + Clone> Notebook<T> {
    fn open(&mut self, number: u32) {
        let page = vec![T::default(); 250];
        self.recent.insert(number % 2, page.clone());
        std::hint::black_box(page.leak()); // BUG: nothing frees it.
    }
}

fn main() {
    let mut notebook = Notebook::<u32> {
        recent: HashMap::new(),
    };
    for number in 0..10 {
        notebook.open(number);
        unsafe { emheap_linked_mark(c"cycle".as_ptr()) };
    }
}
