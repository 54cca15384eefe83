//! Text from several places in a file. A reader gathers it, and a search says where it matched.

/// Text from several places in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Passages {
    /// Whole lines.
    pub text: String,
    /// The name of each place, after the byte of `text` at which it starts. They are in order.
    pub places: Vec<(usize, String)>,
}

impl Passages {
    /// Adds the lines of `text`, which is from `place`. Returns how many bytes that adds to the names.
    pub fn add(&mut self, place: &str, text: &str) -> usize {
        let mut name_bytes = 0;
        if self.places.last().is_none_or(|(_, last)| last != place) {
            self.places.push((self.text.len(), place.to_owned()));
            name_bytes = size_of::<(usize, String)>() + place.len();
        }
        for line in text.lines() {
            self.text.extend([line, "\n"]);
        }
        name_bytes
    }

    /// The name of the place that `byte` of the text is from.
    pub fn place_of(&self, byte: usize) -> &str {
        let started = self.places.partition_point(|(start, _)| *start <= byte);
        self.places[..started].last().map_or("", |(_, name)| name)
    }

    /// The memory that the text and the names hold.
    pub fn bytes(&self) -> usize {
        let names: usize = self.places.iter().map(|(_, name)| name.capacity()).sum();
        self.text.capacity() + size_of_val(&*self.places) + names
    }
}
