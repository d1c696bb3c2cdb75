//! What the writers of LaTeX and Typst share.

/// Appends markup to the body of a document.
pub(super) trait Writing: Sized {
    fn body(&mut self) -> &mut String;

    #[inline]
    fn put(&mut self, markup: &str) {
        self.body().push_str(markup);
    }

    #[inline]
    fn within(&mut self, open: &str, close: &str, inside: impl FnOnce(&mut Self)) {
        self.put(open);
        inside(self);
        self.put(close);
    }

    fn separated<T>(&mut self, items: &[T], separator: &str, each: impl Fn(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            self.put(if index > 0 { separator } else { "" });
            each(self, item);
        }
    }
}
