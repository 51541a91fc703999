//! The union-find structure, which gathers items into sets from the pairs that belong together.

/// Disjoint sets of the numbers from 0 up. Each set is a tree whose root is its least number.
pub(super) struct DisjointSets {
    /// A root is its own parent. Any other number's parent is less than that number.
    parents: Vec<usize>,
}

/// The set that each number has ended up in.
pub(super) struct Partition {
    /// The label of each number's set. Sets are labelled from 0, in the order of their roots.
    pub(super) labels: Vec<usize>,
    pub(super) set_count: usize,
}

impl DisjointSets {
    /// Puts each number below `count` in a set of its own.
    pub(super) fn new(count: usize) -> Self {
        Self {
            parents: (0..count).collect(),
        }
    }

    /// Finds the root, and halves the path to it on the way.
    fn root(&mut self, mut number: usize) -> usize {
        while self.parents[number] != number {
            self.parents[number] = self.parents[self.parents[number]];
            number = self.parents[number];
        }
        number
    }

    pub(super) fn join(&mut self, a: usize, b: usize) {
        let a = self.root(a);
        let b = self.root(b);
        self.parents[a.max(b)] = a.min(b);
    }

    pub(super) fn into_partition(self) -> Partition {
        // Labels replace parents in place. A parent comes before its child, so it has its label by
        // the time that the child needs it.
        let mut labels = self.parents;
        let mut set_count = 0;
        for number in 0..labels.len() {
            let parent = labels[number];
            if parent == number {
                labels[number] = set_count;
                set_count += 1;
            } else {
                labels[number] = labels[parent];
            }
        }
        Partition { labels, set_count }
    }
}
