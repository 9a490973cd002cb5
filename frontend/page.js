// What only the browser can do: scrolling, the focus, and telling a stray click from a meant one.
(() => {
    if (window.despachante) return;
    window.despachante = true;

    const SETTLE_MS = 1500; // charts and tables take their height a little after they appear
    const STRAY_MS = 3000, STRAY_PX = 60;
    const last = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.offsetParent).pop();
    const keyOf = (element) => element && [...element.classList].find((name) => name.startsWith("st-key-"));
    let step, changedAt = 0, scrolling = false, focusing = false;

    // A new answer opens at its top, and the box to type in gets the focus back.
    setInterval(() => {
        const now = document.getElementById("despachante-step")?.dataset.step;
        if (now !== step) [step, changedAt, scrolling, focusing] = [now, performance.now(), true, true];
        if (!step) return;
        if (scrolling) {
            const newest = last(".st-key-under-way:has([data-testid=stChatMessage]), [class*=st-key-turn-]");
            newest?.scrollIntoView({ block: "start" });
            const drawing = document.querySelector("[data-test-script-state=running], [data-testid=stSkeleton]");
            scrolling = drawing || performance.now() - changedAt < SETTLE_MS;
        }
        const box = focusing && document.querySelector("[data-testid=stChatInputTextArea]:enabled");
        if (box) {
            focusing = false;
            const typing = document.activeElement.matches("input:enabled, textarea:enabled");
            // On a phone the keyboard would cover the answer.
            if (!typing && !matchMedia("(pointer: coarse)").matches) box.focus({ preventScroll: true });
        }
    }, 100);
    for (const kind of ["wheel", "touchmove", "pointerdown", "focusin"]) {
        addEventListener(kind, (event) => {
            if (event.type !== "focusin" || event.target.closest("[class*=st-key-card-]")) scrolling = false;
        }, { passive: true });
    }

    // A second click on the same spot was meant for the button that was there before, not for the card that came.
    const ACTIONS = "[class*=st-key-actions-]";
    let card, cameAt = 0, click = null;
    setInterval(() => {
        const now = keyOf(last(ACTIONS));
        if (now !== card) [card, cameAt] = [now, performance.now()];
    }, 100);
    addEventListener("click", (event) => {
        const button = event.detail && event.target.closest("[data-testid=stMain] [class*=st-key-]:has(> .stButton)");
        if (!button) return;
        const own = keyOf(button.closest(ACTIONS));
        const fresh = own && (own !== card || performance.now() - cameAt < STRAY_MS);
        const near = click && Math.hypot(event.clientX - click.x, event.clientY - click.y) < STRAY_PX;
        if (near && fresh && keyOf(button) !== click.key) event.stopPropagation();
        else click = { x: event.clientX, y: event.clientY, key: keyOf(button) };
    }, true);
    addEventListener("keydown", () => { click = null; }, true);

    // Enter in a box answers a question. It never confirms.
    addEventListener("keydown", (event) => {
        const box = event.key === "Enter" && !event.isComposing && event.target.matches(".stTextInput input");
        const send = box && event.target.closest("[class*=st-key-card-]")?.querySelector("[class*=st-key-send-] button");
        if (send) setTimeout(() => send.click(), 100);
    });
})();
