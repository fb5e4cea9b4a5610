import { columns, load, PAGE_SIZE } from "../page.js";

export const files = ["vue/dist/vue.global.prod.js", "vant/lib/vant.min.js", "vant/lib/index.css"];

const template = `<van-list v-model:loading=loading :finished=finished finished-text=没有更多了 @load=more>
  <van-cell-group inset v-for="row in rows"><van-cell v-for="one in all" :title=one.title :value=row[one.key] /></van-cell-group>
</van-list>`;

export const variants = {
  cards(app) {
    const all = columns((key, title) => ({ key, title }));
    async function more() {
      const { rows, total } = await load(this.rows.length, PAGE_SIZE);
      this.rows.push(...rows);
      Object.assign(this, { loading: false, finished: this.rows.length === total });
    }
    const data = () => ({ all, rows: [], loading: false, finished: false });
    window.Vue.createApp({ template, data, methods: { more } }).use(window.vant).mount(app);
  },
};
