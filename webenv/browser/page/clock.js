// Starts the page's clock at the world's fixed moment. It then runs on, since animations need it to.

function startClockAt(start) {
  const RealDate = Date;
  const offset = start - RealDate.now();
  const now = () => RealDate.now() + offset;
  window.Date = new Proxy(RealDate, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [now()], newTarget),
    apply: () => String(new RealDate(now())),
    get: (target, name) => (name === "now" ? now : Reflect.get(target, name)),
  });
}
