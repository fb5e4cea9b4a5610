// The words by which a control says what it is for. All are for text that has been through `squash`.

/** It only fetches, whichever way its request is sent. */
export const FETCHES =
  /search|query|find|filter|show|view|refresh|export|download|print|^go$|such|查询|查詢|搜索|检索|查找|筛选|查看|刷新|导出|匯出|下载|下載|打印|统计|詳情|详情/;

/** It changes something at the site. */
export const COMMITS =
  /submit|save|send|pay|confirm|approve|reject|decline|delete|remove|cancel|void|reset|clear|order|sign|transfer|提交|保存|发送|支付|付款|确认|同意|批准|通过|拒绝|驳回|删除|移除|取消|作废|撤销|重置|清空|申报|签/g;

export const LOGS_IN = /log-?(in|on)|sign-?(in|on)|anmelden|登录|登陆|登入|ログイン/;

/** The name or label of a field that takes the name of an account. */
export const USER_FIELD = /user|login|account|e-?mail|用户|账号|帐号|账户|手机号|工号/;

/** Two wordings that differ in the group of one of these mean different things. */
export const SIDES = [/start|begin|from|min|起|始|最小|最低/, /end|until|^to|to$|max|止|结束|至|最大|最高/];
