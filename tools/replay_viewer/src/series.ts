// A number at each position, in bounded memory: past the limit, neighbours are merged.

const MOST_BUCKETS = 1 << 15;

export interface Summary {
  least: number;
  most: number;
  mean: number;
}

export class Series {
  /** Positions in each bucket. */
  width = 1;
  /** For each bucket: the least, the most, the sum and the count. */
  private cells = new Float64Array(4 * 256);

  add(position: number, value: number): void {
    while (position >= this.width * MOST_BUCKETS) this.coarsen();
    const bucket = Math.floor(position / this.width);
    while (4 * bucket >= this.cells.length) {
      const larger = new Float64Array(2 * this.cells.length);
      larger.set(this.cells);
      this.cells = larger;
    }
    merge(this.cells, bucket, Float64Array.of(value, value, value, 1), 0);
  }

  /** Of the buckets that hold the positions from `from` up to `end`. Each is NaN if they have no value. */
  over(from: number, end: number): Summary {
    const total = new Float64Array(4);
    const stop = Math.min(Math.ceil(end / this.width), this.cells.length / 4);
    for (let bucket = Math.floor(from / this.width); bucket < stop; ++bucket) merge(total, 0, this.cells, bucket);
    const [least = 0, most = 0, sum = 0, count = 0] = total;
    return count ? { least, most, mean: sum / count } : { least: NaN, most: NaN, mean: NaN };
  }

  private coarsen(): void {
    const merged = new Float64Array(this.cells.length);
    for (let bucket = 0; bucket < this.cells.length / 4; ++bucket) merge(merged, bucket >> 1, this.cells, bucket);
    this.cells = merged;
    this.width *= 2;
  }
}

function merge(to: Float64Array, toBucket: number, from: Float64Array, fromBucket: number): void {
  const [t, f] = [4 * toBucket, 4 * fromBucket];
  if (!from[f + 3]) return;
  to[t] = Math.min(to[t + 3] ? (to[t] ?? 0) : Infinity, from[f] ?? 0);
  to[t + 1] = Math.max(to[t + 3] ? (to[t + 1] ?? 0) : -Infinity, from[f + 1] ?? 0);
  to[t + 2] = (to[t + 2] ?? 0) + (from[f + 2] ?? 0);
  to[t + 3] = (to[t + 3] ?? 0) + (from[f + 3] ?? 0);
}
