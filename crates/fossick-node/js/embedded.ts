// What `#embedded` is outside Bun. For Bun, pack.sh writes embedded-bun.cjs, which requires each
// binary by its literal name, so that Bun's bundler takes it along. Others would fail on that.

/** The addon, if the bundler embedded one that loads. Each failure goes to `_onError`. */
export function embedded(_onError: (error: unknown) => void): unknown {
  return undefined;
}
