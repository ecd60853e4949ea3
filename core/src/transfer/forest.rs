//! Parent links from a file, which nothing guarantees to form a tree.

/// Makes one node of every cycle a root, and tells how many cycles there were. `parents` holds positions in itself.
pub fn cut_cycles(parents: &mut [Option<usize>]) -> usize {
    let mut reached_from = vec![None; parents.len()];
    let mut cycles = 0;
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(node) = next {
            if let Some(earlier) = reached_from[node] {
                if earlier == start {
                    parents[node] = None;
                    cycles += 1;
                }
                break;
            }
            reached_from[node] = Some(start);
            next = parents[node];
        }
    }
    cycles
}
